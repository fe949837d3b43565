// Whole machines on the soil.
using System;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class CouplingTests
{
    public static void ACouplingRestsATableAndItsCopyGoesOnAlike()
    {
        using (Field field = Sand())
        using (var coupling = new Coupling(field))
        {
            var machines = new Machines();
            var table = new Link(new Vector(1, 1, 0.1), 60, new Vector(5, 5, 5)) { Force = new Vector(0, 0, -600) };
            machines.Links.Add(table);
            machines.Joints.Add(new LinkJoint(TALUS_JOINT_SLIDER, TALUS_WORLD, 0, table.Position, new Vector(0, 0, 1)));
            machines.Constrain(Coupling.Motor(-1, 100), TALUS_TERM_JOINT, 0, 0);
            Body foot = field.AddBody(new RigidPose(1, 1, 0.1), Shape.Box(new Vector(0.1, 0.1, 0.1)));
            foot.SetForceOptions(Defaults.Forces());
            coupling.AddHeightfield();
            for (int step = 0; step < 100; ++step)
            {
                machines.Links[0] = table;
                machines.Mounts.Clear();
                machines.Mounts.Add(Mount.OnLink(foot, new RigidPose(1, 1, table.Position.Z), 0));
                coupling.Step(machines, 0.01);
                table.Velocity.Z += 0.01 * (coupling.Wrenches[0].Force.Z - 700) / 60;
                table.Position.Z += 0.01 * table.Velocity.Z;
            }
            Expect(Math.Abs(coupling.Wrenches[0].Force.Z - 700) < 1, "the soil bears the weight and the motor");
            coupling.UpdateGround();
            Expect(coupling.ReadPatch(coupling.Patches()[0]).Cast<float>().Min() < -0.01, "the ground shows the print");
            using (Field other = field.Clone())
            using (Coupling copy = Coupling.Restore(other, coupling.Save()))
            {
                coupling.Step(machines, 0.01);
                copy.Step(machines, 0.01);
                Expect(copy.Wrenches[0].Force.Z == coupling.Wrenches[0].Force.Z, "the copy gives the same bits");
            }
        }
    }

    /// <summary>A mass of 60 kg on an upright rail.</summary>
    static Mechanism Slider(double speed) => new Mechanism
    {
        MassMatrix = new[] { 60.0 }, Speeds = new[] { speed }, Forces = new[] { -600.0 },
        Axes = new double[] { 0, 0, 0, 0, 0, 1 }, Parents = new[] { -1 },
    };

    public static void AMechanismGivesItsLinksMotion()
    {
        var velocities = new talus_velocity[1];
        var dynamics = new Dynamics[1];
        Slider(-2).Solve(new uint[1], new Vector[1], velocities, dynamics);
        Expect(velocities[0].Linear.Z == -2 && Near(dynamics[0].FreeLinear.Z, -10), "it falls");
        Expect(Near(dynamics[0].Mobility[2, 2], 1.0 / 60) && dynamics[0].Mobility[0, 0] == 0, "it moves only on its rail");
        Thrown<ArgumentException>(() => Slider(0).Solve(new uint[2], new Vector[1], velocities, dynamics));
    }

    public static void AMechanismRestsAlikeByAxesAndByJacobian()
    {
        double[] heights = Array.ConvertAll(new[] { false, true }, hasJacobian =>
        {
            using (Field field = Sand())
            using (var coupling = new Coupling(field))
            {
                Body foot = AddBox(field, 1, 0.1);
                double height = 0.1, speed = 0;
                for (int step = 0; step < 100; ++step)
                {
                    var machines = new Machines { Mechanisms = { Slider(speed) } };
                    var pose = new RigidPose(1, 1, height);
                    machines.Mounts.Add(hasJacobian
                        ? Mount.ByJacobian(foot, pose, 0, new double[] { 0, 0, 1, 0, 0, 0 })
                        : Mount.ByAxes(foot, pose, 0, 0, default(Vector)));
                    coupling.Step(machines, 0.01);
                    speed += 0.01 * (coupling.Wrenches[0].Force.Z - 600) / 60;
                    height += 0.01 * speed;
                }
                Expect(Math.Abs(coupling.Wrenches[0].Force.Z - 600) < 1, "the soil bears it");
                return height;
            }
        });
        Expect(heights[0] < 0.1 && Near(heights[0], heights[1]), "it sank as far");
    }

    public static void ACouplingKeepsItsGroundThroughAReset()
    {
        using (Field field = Sand())
        using (var coupling = new Coupling(field))
        {
            coupling.CheckGravity(new Vector(0, 0, -9.81));
            Thrown<TalusException>(() => coupling.CheckGravity(new Vector(0, -9.81, 0)));
            Vector[] ray = coupling.FloorRay(new Vector(1, 1, 5));
            Expect(ray[0].Z > 0 && ray[1].Z < 0 && coupling.FloorRay(new Vector(-9, 0, 0)) == null, "rays cross ground");
            coupling.AddHeightfield(coarsening: 2);
            field.WriteHeights(0.5);
            coupling.MarkStart();
            field.WriteHeights(4, 4, new float[,] { { 1 } });
            coupling.UpdateGround();
            Expect(coupling.Changes().Length > 0 && coupling.Heightfield().width == 33, "the change is listed");
            coupling.Reset(3);
            Expect(coupling.ReadPatch(coupling.Patches()[0]).Cast<float>().All(it => it == 0.5), "the start is back");
        }
    }

    public static void ABeltPullsAndATeleportLeavesNoTrack()
    {
        using (Field field = Sand())
        using (var coupling = new Coupling(field))
        {
            Body track = AddBox(field, 1, 0.1);
            Action<double, double> stepAt = (x, z) =>
                coupling.Step(new Machines { Mounts = { Mount.OnPath(track, new RigidPose(x, 1, z)) } }, 0.01);
            coupling.SetBelt(track, new Vector(-0.5, 0, 0));
            for (int step = 0; step < 20; ++step) stepAt(1, 0.1 - 0.001 * step);
            Expect(coupling.Wrenches[0].Force.X > 10, "the belt pulls forwards");
            coupling.Teleport(track);
            stepAt(3, 0.08);
            Expect(HeightsOf(field)[20, 40] == 0 && track.Pose.Position.X == 3, "the ground between is untouched");
        }
    }
}
