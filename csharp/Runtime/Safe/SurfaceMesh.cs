// Soil as triangles.
using System;

namespace Talus.Safe
{
    /// <summary>A mesh of the terrain or of a load. Keep it from frame to frame: its arrays only grow, so they may be
    /// longer than the counts.</summary>
    public sealed unsafe class SurfaceMesh
    {
        internal delegate int Call(talus_vertex* vertices, UIntPtr vertexRoom, UIntPtr* vertexCount,
            uint* triangles, UIntPtr triangleRoom, UIntPtr* triangleCount);

        public talus_vertex[] Vertices { get; private set; } = new talus_vertex[0];
        /// <summary>Three for each triangle. For corners a, b and c, (b - a) × (c - a) points out of the
        /// soil.</summary>
        public int[] Indices { get; private set; } = new int[0];
        public int VertexCount { get; private set; }
        public int TriangleCount { get; private set; }

        internal void Fill(Call read)
        {
            while (true)
            {
                talus_vertex[] vertices = Vertices;
                int[] indices = Indices;
                UIntPtr vertexCount, triangleCount;
                fixed (talus_vertex* points = vertices)
                fixed (int* corners = indices)
                    Native.Check(read(points, (UIntPtr)vertices.Length, &vertexCount,
                        (uint*)corners, (UIntPtr)(indices.Length / 3), &triangleCount));
                VertexCount = (int)vertexCount;
                TriangleCount = (int)triangleCount;
                if (VertexCount <= vertices.Length && 3 * TriangleCount <= indices.Length) return;
                if (VertexCount > vertices.Length) Vertices = new talus_vertex[VertexCount];
                if (3 * TriangleCount > indices.Length) Indices = new int[3 * TriangleCount];
            }
        }
    }
}
