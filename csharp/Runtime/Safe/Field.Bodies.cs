// The calls of a field that add and list its bodies, and that set or read many at once.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    public sealed unsafe partial class Field
    {
        /// <summary>Checks and thins shapes once, for every field with this one's cell size, height step and up
        /// axis.</summary>
        public PreparedShape Prepare(params Shape[] shapes)
        {
            using (var it = Borrow()) return new PreparedShape(it.Field, shapes);
        }

        public Body AddBody(RigidPose pose, params Shape[] shapes)
        {
            ulong id;
            using (var it = Borrow())
            using (var pins = new Pins())
            {
                talus_shape* raw = Shape.Pin(shapes, pins);
                Check(talus_field_add_body(it.Field, raw, (UIntPtr)shapes.Length, (talus_pose*)&pose, null, &id));
            }
            return new Body(this, id);
        }

        public Body AddBody(RigidPose pose, PreparedShape shape)
        {
            ulong id;
            using (Lease it = Borrow(), prepared = Require.NotNull(shape, nameof(shape)).Borrow())
                Check(talus_field_add_prepared_body(it.Field, prepared.Shape, (talus_pose*)&pose, null, &id));
            return new Body(this, id);
        }

        public Body[] Bodies()
        {
            using (var it = Borrow())
            {
                var ids = Listing.Of<ulong>((items, room, count) =>
                    talus_field_list_bodies(it.Field, (ulong*)items, room, count));
                return Array.ConvertAll(ids, id => new Body(this, id));
            }
        }

        /// <summary>Each array that is not null has a row for each body. A bad row is named, and then no row is
        /// set.</summary>
        public void SetBodies(Body[] bodies, RigidPose[] poses, talus_velocity[] velocities = null,
            Dynamics[] dynamics = null)
        {
            ulong[] ids = IdsOf(bodies);
            using (var it = Borrow())
            using (var pins = new Pins())
            {
                var rows = new Rows(ids.Length, pins);
                Check(talus_field_set_bodies(it.Field, (ulong*)pins.Of(ids), (UIntPtr)ids.Length, rows.Of(poses),
                    rows.Of(velocities), rows.Of(dynamics)));
            }
        }

        /// <summary>Fills each array that is not null with a row for each body.</summary>
        public void ReadBodies(Body[] bodies, Forces[] forces, Load[] loads = null)
        {
            ulong[] ids = IdsOf(bodies);
            using (var it = Borrow())
            using (var pins = new Pins())
            {
                new Rows(ids.Length, pins).Read(forces, loads, (rawForces, rawLoads) =>
                    talus_field_read_bodies(it.Field, (ulong*)pins.Of(ids), (UIntPtr)ids.Length, rawForces, rawLoads));
            }
        }

        ulong[] IdsOf(Body[] bodies) => Array.ConvertAll(Require.NoNulls(bodies, nameof(bodies)), body =>
        {
            // Its id might well name another body here.
            if (body.Field != this) throw new ArgumentException("a body is of another field", nameof(bodies));
            return body.Id;
        });
    }
}
