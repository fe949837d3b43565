// Bodies, their loads and their forces.
using System;
using System.Linq;
using Talus;
using Talus.Safe;
using static Sites;
using static Talus.Native;
using static Testing;

static class BodyTests
{
    public static void APlateRestsAtBekkersDepth()
    {
        const double Mass = 200, Dt = 1.0 / 240;
        var mobility = new double[6, 6];
        mobility[2, 2] = 1 / Mass;
        using (Field field = Sand())
        {
            double height = 0.15, speed = 0;
            Body plate = field.AddBody(new RigidPose(1, 1, height), Shape.Box(new Vector(0.15, 0.15, 0.15)));
            plate.SetForceOptions(Defaults.Forces());
            for (double time = 0; time < 3; time += Dt)
            {
                double gravity = 9.81 * Math.Min(time / 2, 1);
                plate.SetPose(new RigidPose(1, 1, height));
                plate.SetVelocity(new Vector(0, 0, speed));
                plate.SetDynamics(mobility, freeLinear: new Vector(0, 0, -gravity));
                field.Step(Dt);
                speed += (plate.Forces.Total.Force.Z / Mass - gravity) * Dt;
                height += speed * Dt;
            }
            talus_material sand = Defaults.Material(TALUS_PRESET_DRY_SAND);
            double depth = Math.Pow(Mass * 9.81 / 0.09 / (sand.bekker_kc / 0.3 + sand.bekker_kphi), 1 / sand.bekker_n);
            Expect(Math.Abs(plate.Forces.Sinkage - depth) < 0.001, "it sank");
            Expect(Math.Abs(0.15 - plate.Pose.Position.Z - depth) < 0.001, "its pose followed");
        }
    }

    public static void AMeshCatchesSoilAfterItsPreparedShapeIsGone()
    {
        float[] corners = { -500, -500, 0, 500, -500, 0, 500, 500, 0, -500, 500, 0 };
        using (Field field = Sand())
        {
            Body tray;
            Shape square = Shape.Mesh(corners, new[] { 0, 1, 2, 0, 2, 3 }, 0.001).At(new RigidPose(0, 0, 1));
            using (PreparedShape shape = field.Prepare(square))
                tray = field.AddBody(new RigidPose(1, 1, 0), shape);
            long steps = field.Pour(new Vector(1, 1, 2), 0.005);
            field.Settle();
            Expect(steps > 0 && tray.Load.Steps == steps && tray.Load.Center.Z > 1, "the load is on the tray");
            Expect(field.CastRay(new Vector(1, 1, 3), new Vector(0, 0, -1), withLoads: true).Distance < 2,
                "a ray meets it");
        }
    }

    public static void OptionsAreReadBack()
    {
        using (Field field = Sand())
        {
            Body box = AddBox(field, 1, 1), other = AddBox(field, 2, 1);
            talus_body_options options = Defaults.Body();
            options.carries = 0;
            box.SetOptions(options);
            talus_force_options forces = Defaults.Forces(mass: 5);
            forces.Inertia = new Vector(1, 2, 3);
            box.SetForceOptions(forces);
            Expect(box.Options.carries == 0 && other.Options.carries == 1, "one no longer carries");
            Expect(box.ForceOptions.mass == 5 && box.ForceOptions.Inertia.Y == 2, "the forces' are kept");
            Expect(field.Bodies().Select(it => it.Id).SequenceEqual(new[] { box.Id, other.Id }), "both are listed");
        }
    }

    public static void ALoadIsTheSameInColumnsAndInItsMesh()
    {
        using (Field field = Sand())
        {
            Body box = AddBox(field, 1, 1);
            field.Pour(new Vector(1, 1, 2), 0.0005);
            field.Settle();
            Expect(box.Load.Volume > 0 && Near(box.LoadComposition().Single(), box.Load.Mass), "it is all sand");
            talus_body_column[] columns = box.Columns();
            Expect(Near(columns.Sum(it => it.soil) * 0.05 * 0.05, box.Load.Volume), "the columns hold it");
            Expect(columns.All(it => Math.Abs(it.Top.Z - 1.1) < 0.002), "they stand on the box, to a height step");
            Triangle[] triangles = box.Triangles();
            Expect(triangles.Length == 12 && Near(triangles.Max(it => it.C.Z), 1.1), "the box is in the world");
            var mesh = new SurfaceMesh();
            box.ReadLoadMesh(mesh);
            Expect(mesh.TriangleCount > 0 && mesh.Vertices.Max(it => it.Position.Z) > 1.1, "the mesh is over it");
        }
    }

    public static void RowsDoWhatSingleCallsDo()
    {
        using (Field field = Sand(), other = Sand())
        {
            Body[] rows = { AddBox(field, 1, 0.1), AddBox(field, 2, 0.1) };
            Body[] singles = { AddBox(other, 1, 0.1), AddBox(other, 2, 0.1) };
            var velocities = new[] { new talus_velocity(), new talus_velocity { Linear = new Vector(0, 0, -0.1) } };
            var falling = new Dynamics { Mobility = new double[6, 6], FreeLinear = new Vector(0, 0, -9.81) };
            falling.Mobility[2, 2] = 0.02;
            for (int step = 0; step < 10; ++step)
            {
                RigidPose[] poses = { new RigidPose(1, 1, 0.1), new RigidPose(2, 1, 0.1 - 0.001 * step) };
                field.SetBodies(rows, poses, velocities, new[] { falling, falling });
                for (int row = 0; row < 2; ++row)
                {
                    singles[row].SetPose(poses[row]);
                    singles[row].SetVelocity(velocities[row].Linear);
                    singles[row].SetDynamics(falling.Mobility, freeLinear: falling.FreeLinear);
                }
                field.Step(0.01);
                other.Step(0.01);
            }
            var forces = new Forces[2];
            var loads = new Load[2];
            field.ReadBodies(rows, forces, loads);
            Expect(forces[1].Total.Force.Z > 0 && forces.SequenceEqual(singles.Select(it => it.Forces)), "forces match");
            Expect(loads.SequenceEqual(singles.Select(it => it.Load)), "loads match");

            singles[1].ClearDynamics();
            field.Step(0.01);
            other.Step(0.01);
            Expect(rows[1].Forces.Total.Force.Z != singles[1].Forces.Total.Force.Z, "one is now on a set path");
            Thrown<ArgumentException>(() => field.SetBodies(rows, new RigidPose[1]));
            Thrown<ArgumentException>(() => field.ReadBodies(singles, forces));
        }
    }

    public static void APlateCompactsTheGroundAndATeleportLeavesNoTrack()
    {
        using (Field field = Sand())
        {
            Body plate = AddBox(field, 1, 0.1);
            for (int step = 0; step < 40; ++step)
            {
                plate.SetPose(new RigidPose(1, 1, 0.1 - 0.001 * step));
                field.Step(0.01);
            }
            plate.Teleport(new RigidPose(3, 1, 0.06));
            field.Step(0.01);
            var pressed = new float[41, 65];
            field.ReadCompaction(0, 0, pressed);
            Expect(pressed[20, 20] > 0 && pressed[20, 40] == 0 && HeightsOf(field)[20, 40] == 0, "only its print shows");
        }
    }
}
