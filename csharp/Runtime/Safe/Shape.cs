// The shapes that bodies are made of.
using System;
using static Talus.Native;

namespace Talus.Safe
{
    /// <summary>A `talus_shape`, whose kinds talus.h describes.</summary>
    public sealed unsafe class Shape
    {
        talus_shape Raw;
        float[] Vertices;
        int[] Indices;

        Shape(talus_shape raw) { Raw = raw; }

        public static Shape Box(Vector halfExtents)
        {
            talus_shape raw = Of(TALUS_SHAPE_BOX);
            raw.HalfExtents = halfExtents;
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

        /// <summary>Three values for each vertex and each triangle. They are read when the shape is added or
        /// prepared.</summary>
        public static Shape Mesh(float[] vertices, int[] indices, double scale = 1)
        {
            talus_shape raw = Of(TALUS_SHAPE_MESH);
            raw.vertex_count = Triples(vertices, nameof(vertices));
            raw.triangle_count = Triples(indices, nameof(indices));
            raw.vertex_scalar = TALUS_F32;
            raw.Scale = new Vector(scale, scale, scale);
            return new Shape(raw) { Vertices = vertices, Indices = indices };
        }

        /// <summary>A copy at this place in the body.</summary>
        public Shape At(RigidPose offset)
        {
            var moved = (Shape)MemberwiseClone();
            moved.Raw.offset = *(talus_pose*)&offset;
            return moved;
        }

        internal static talus_shape* Pin(Shape[] shapes, Pins pins) =>
            (talus_shape*)pins.Of(Array.ConvertAll(Require.NoNulls(shapes, nameof(shapes)), shape =>
            {
                talus_shape raw = shape.Raw;
                raw.vertices = pins.Of(shape.Vertices);
                raw.indices = (uint*)pins.Of(shape.Indices);
                return raw;
            }));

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
            raw.Joint = joint;
            raw.Base = bottom;
            raw.Teeth = teeth;
            raw.width = width;
            return new Shape(raw);
        }
    }

    /// <summary>The shapes of one body, from `Field.Prepare`, to add to many fields.</summary>
    public sealed unsafe class PreparedShape : Handle
    {
        internal PreparedShape(talus_field* field, Shape[] shapes)
        {
            talus_prepared_shape* made;
            using (var pins = new Pins())
                Check(talus_prepared_shape_create(field, Shape.Pin(shapes, pins), (UIntPtr)shapes.Length, &made));
            SetHandle((IntPtr)made);
        }

        protected override bool ReleaseHandle() => talus_prepared_shape_destroy((talus_prepared_shape*)handle) == TALUS_OK;
    }
}
