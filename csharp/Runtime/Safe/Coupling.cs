// The coupling. Each method is the talus_coupling_ call of the same name, which talus.h describes.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>Solves a host's machines together with the soil of one field.</summary>
    public sealed unsafe class Coupling : Handle
    {
        delegate int ListRects(talus_coupling* coupling, talus_rect* rects, UIntPtr capacity, UIntPtr* count);
        delegate int Call(talus_coupling* coupling, talus_field* field);

        public readonly Field Field;

        /// <summary>For each mount of the last step.</summary>
        public Wrench[] Wrenches { get; private set; } = new Wrench[0];
        /// <summary>For each link of the last step.</summary>
        public Wrench[] Reactions { get; private set; } = new Wrench[0];

        public Coupling(Field field) : this(field, null) { }

        Coupling(Field field, byte[] saved)
        {
            if (field == null) throw new ArgumentNullException(nameof(field));
            Field = field;
            talus_coupling* made;
            if (saved == null) Check(talus_coupling_create(&made));
            else fixed (byte* first = saved) Check(talus_coupling_restore(first, (UIntPtr)saved.Length, &made));
            SetHandle((IntPtr)made);
        }

        protected override bool ReleaseHandle() => talus_coupling_destroy((talus_coupling*)handle) == TALUS_OK;

        public static Coupling Restore(Field field, byte[] bytes)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            return new Coupling(field, bytes);
        }

        public byte[] Save()
        {
            using (var it = Borrow())
                return Listing.Of<byte>((items, room, count) =>
                    talus_coupling_save(it.Coupling, (byte*)items, room, count));
        }

        /// <summary>Holds `speed` with at most that force.</summary>
        public static talus_constraint Motor(double speed = 0, double most = double.PositiveInfinity)
        {
            talus_constraint made;
            Check(talus_constraint_init(&made, (UIntPtr)sizeof(talus_constraint)));
            made.speed = speed;
            made.least = -most;
            made.most = most;
            return made;
        }

        /// <summary>A spring and damper that the host steps implicitly.</summary>
        public static talus_constraint Spring(double stretch, double stiffness, double damping)
        {
            talus_constraint made = Motor();
            made.position = stretch;
            made.stiffness = stiffness;
            made.damping = damping;
            return made;
        }

        /// <summary>Stops a move backwards once it has closed `gap`.</summary>
        public static talus_constraint Limit(double gap)
        {
            talus_constraint made = Spring(gap, double.PositiveInfinity, 0);
            made.least = 0;
            return made;
        }

        public talus_report Step(Machines machines, double dt)
        {
            if (machines == null) throw new ArgumentNullException(nameof(machines));
            var report = new talus_report { struct_size = (uint)sizeof(talus_report) };
            using (var pins = new Pins())
            {
                talus_machines raw = machines.Pin(pins);
                Wrench[] wrenches = new Wrench[raw.mount_count], reactions = new Wrench[raw.link_count];
                using (Lease it = Borrow(), site = Field.Borrow())
                fixed (Wrench* onBodies = wrenches, onLinks = reactions)
                {
                    Check(talus_coupling_step(
                        it.Coupling, site.Field, &raw, dt, (talus_wrench*)onBodies, (talus_wrench*)onLinks, &report));
                }
                Wrenches = wrenches;
                Reactions = reactions;
            }
            return report;
        }

        public void SetBelt(Body body, Vector velocity) => With((it, field) =>
        {
            Vector own = velocity;
            return talus_coupling_set_belt(it, field, body.Id, (double*)&own);
        });

        public void Teleport(Body body) => With((it, field) => talus_coupling_teleport(it, field, body.Id));

        public void MarkStart() => With(talus_coupling_mark_start);

        public void Reset(ulong seed, double? reposeAngle = null) => With((it, field) =>
        {
            double angle = reposeAngle ?? 0;
            return talus_coupling_reset(it, field, seed, reposeAngle.HasValue ? &angle : null);
        });

        /// <summary>`range` is null, or the lowest and the highest height.</summary>
        public void AddHeightfield(uint coarsening = 1, double[] range = null) => With((it, field) =>
        {
            if (range != null && range.Length != 2) throw new ArgumentException("it must be two heights", nameof(range));
            fixed (double* ends = range) return talus_coupling_add_heightfield(it, field, coarsening, ends);
        });

        /// <summary>`corners` has the lowest and then the highest corner of the box round each prop.</summary>
        public void UpdateGround(params Vector[] corners) => With((it, field) =>
        {
            if (corners.Length % 2 != 0) throw new ArgumentException("it must be two for each prop", nameof(corners));
            fixed (Vector* first = corners)
                return talus_coupling_update_ground(it, field, (talus_prop*)first, (UIntPtr)(corners.Length / 2));
        });

        public talus_rect[] Changes() => Rects(talus_coupling_list_changes);

        public talus_rect[] Patches(uint index = 0) =>
            Rects((it, rects, capacity, count) => talus_coupling_list_patches(it, index, rects, capacity, count));

        public talus_heightfield Heightfield(uint index = 0)
        {
            var found = new talus_heightfield { struct_size = (uint)sizeof(talus_heightfield) };
            using (var it = Borrow()) Check(talus_coupling_get_heightfield(it.Coupling, index, &found));
            return found;
        }

        /// <summary>As [y, x].</summary>
        public float[,] ReadPatch(talus_rect patch, uint index = 0)
        {
            var heights = new float[patch.height, patch.width];
            using (var it = Borrow())
            fixed (float* first = heights) Check(talus_coupling_read_patch(it.Coupling, index, &patch, first));
            return heights;
        }

        public void CheckGravity(Vector gravity)
        {
            using (var site = Field.Borrow()) Check(talus_coupling_check_gravity(site.Field, (double*)&gravity));
        }

        /// <summary>Its upper and its lower end, or null where there is no ground.</summary>
        public Vector[] FloorRay(Vector point)
        {
            var ends = new Vector[2];
            using (var site = Field.Borrow())
            fixed (Vector* first = ends) Check(talus_coupling_floor_ray(site.Field, (double*)&point, (double*)first));
            return double.IsNaN(ends[0].X) ? null : ends;
        }

        void With(Call call)
        {
            using (Lease it = Borrow(), site = Field.Borrow()) Check(call(it.Coupling, site.Field));
        }

        talus_rect[] Rects(ListRects list)
        {
            using (var it = Borrow())
                return Listing.Of<talus_rect>((items, room, count) => list(it.Coupling, (talus_rect*)items, room, count));
        }
    }
}
