// The shapes that bodies are made of.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_shape`, whose kinds talus.h describes.</summary>
    public sealed unsafe class Shape
    {
        internal talus_shape Raw;
        internal float[] Vertices;
        internal int[] Indices;

        Shape(talus_shape raw) { Raw = raw; }

        public static Shape Box(Vector halfExtents)
        {
            talus_shape raw = Of(TALUS_SHAPE_BOX);
            *(Vector*)raw.half_extents = halfExtents;
            return new Shape(raw);
        }

        public static Shape Sphere(double radius) => new Shape(Of(TALUS_SHAPE_SPHERE, radius));
        public static Shape Cylinder(double radius, double halfLength) =>
            new Shape(Of(TALUS_SHAPE_CYLINDER, radius, halfLength));
        public static Shape Capsule(double radius, double halfLength) =>
            new Shape(Of(TALUS_SHAPE_CAPSULE, radius, halfLength));
        public static Shape Bucket(Vector joint, Vector bottom, Vector teeth, double width) =>
            Tool(TALUS_SHAPE_BUCKET, joint, bottom, teeth, width);
        public static Shape Blade(Vector joint, Vector bottom, Vector teeth, double width) =>
            Tool(TALUS_SHAPE_BLADE, joint, bottom, teeth, width);

        /// <summary>Three values for each vertex and each triangle. They are read when the shape is added or prepared.</summary>
        public static Shape Mesh(float[] vertices, int[] indices, double scale = 1)
        {
            talus_shape raw = Of(TALUS_SHAPE_MESH);
            raw.vertex_count = Triples(vertices, nameof(vertices));
            raw.triangle_count = Triples(indices, nameof(indices));
            raw.vertex_scalar = TALUS_F32;
            *(Vector*)raw.scale = new Vector(scale, scale, scale);
            return new Shape(raw) { Vertices = vertices, Indices = indices };
        }

        /// <summary>A copy at this place in the body.</summary>
        public Shape At(Pose offset)
        {
            var moved = (Shape)MemberwiseClone();
            moved.Raw.offset = *(talus_pose*)&offset;
            return moved;
        }

        static UIntPtr Triples(Array values, string name)
        {
            if (values == null) throw new ArgumentNullException(name);
            if (values.Length % 3 != 0)
                throw new ArgumentException($"its length, {values.Length}, must be a multiple of 3", name);
            return (UIntPtr)(values.Length / 3);
        }

        static talus_shape Of(uint kind, double radius = 0, double halfLength = 0)
        {
            talus_shape raw;
            Check(talus_shape_init(&raw, (UIntPtr)sizeof(talus_shape)));
            raw.kind = kind;
            raw.radius = radius;
            raw.half_length = halfLength;
            return raw;
        }

        static Shape Tool(uint kind, Vector joint, Vector bottom, Vector teeth, double width)
        {
            talus_shape raw = Of(kind);
            *(Vector*)raw.joint = joint;
            *(Vector*)raw.@base = bottom;
            *(Vector*)raw.teeth = teeth;
            raw.width = width;
            return new Shape(raw);
        }
    }

    /// <summary>The shapes of one body, from `Field.Prepare`, to add to many fields.</summary>
    public sealed unsafe class PreparedShape : Handle
    {
        internal PreparedShape(talus_field* field, Shape[] shapes)
        {
            var pins = new List<GCHandle>();
            try
            {
                if (shapes == null || Array.IndexOf(shapes, null) >= 0) throw new ArgumentNullException(nameof(shapes));
                var raw = new talus_shape[shapes.Length];
                for (int index = 0; index < shapes.Length; ++index)
                {
                    raw[index] = shapes[index].Raw;
                    raw[index].vertices = Pin(shapes[index].Vertices, pins);
                    raw[index].indices = (uint*)Pin(shapes[index].Indices, pins);
                }
                talus_prepared_shape* made;
                fixed (talus_shape* first = raw)
                    Check(talus_prepared_shape_create(field, first, (UIntPtr)raw.Length, &made));
                SetHandle((IntPtr)made);
            }
            finally { pins.ForEach(pin => pin.Free()); }
        }

        static void* Pin(Array values, List<GCHandle> pins)
        {
            if (values == null) return null;
            pins.Add(GCHandle.Alloc(values, GCHandleType.Pinned));
            return (void*)pins[pins.Count - 1].AddrOfPinnedObject();
        }

        protected override bool ReleaseHandle() => talus_prepared_shape_destroy((talus_prepared_shape*)handle) == TALUS_OK;
    }
}
