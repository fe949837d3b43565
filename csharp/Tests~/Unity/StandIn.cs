// As much of Unity as the package and Script.cs need in order to compile.
using System;

namespace AOT
{
    public sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}

namespace UnityEngine
{
    public struct Vector3 { public float x, y, z; }
    public struct Pose { public Vector3 position; }
    public class Joint { public Vector3 anchor; }
}
