// A script with Unity's usual `using` lines and no unsafe code, built against the package as an assembly of its own.
// It fails if a public type of the package has the name of one that such a script also sees.
using System;
using System.IO;
using System.Linq;
using Talus;
using Talus.Safe;
using UnityEngine;

static class Script
{
    static Body AddBall(Field field, Pose pose, Joint joint) =>
        field.AddBody(new RigidPose(pose.position.x, joint.anchor.y, pose.position.z), Shape.Sphere(0.4));

    static int Main(string[] namesFile)
    {
        string[] usual = { "System", "System.Collections", "System.Collections.Generic", "System.Linq" };
        var systems = new[] { typeof(object), typeof(Uri), typeof(Enumerable) }
            .SelectMany(it => it.Assembly.GetExportedTypes()).Where(it => usual.Contains(it.Namespace));
        var unitys = File.ReadLines(namesFile[0]).Where(line => !line.StartsWith("#")).SelectMany(it => it.Split(' '));
        string[] clashes = typeof(Native).Assembly.GetExportedTypes().Where(it => !it.IsNested).Select(it => it.Name)
            .Intersect(unitys.Concat(systems.Select(it => it.Name))).ToArray();
        foreach (string name in clashes) Console.WriteLine($"{name} would be ambiguous in a Unity script: rename it.");

        using (var field = new Field(Defaults.Field(9, 9, 0.5)))
        {
            Body ball = AddBall(field, new Pose { position = new Vector3 { x = 2 } }, new Joint());
            return clashes.Length == 0 && ball.Pose.Position.X == 2 ? 0 : 1;
        }
    }
}
