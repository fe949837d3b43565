// Prints C that compiles only if the binding lays out every struct as talus.h does.
using System;
using System.Linq;
using System.Runtime.InteropServices;

static class Layouts
{
    static void Main()
    {
        Console.WriteLine("#include <talus.h>");
        var raw = typeof(Talus.Native).Assembly.GetTypes().Where(it => it.Namespace == "Talus");
        foreach (var type in raw.Where(it => it.IsValueType && it.IsPublic))
            foreach (var field in type.GetFields())
                Console.WriteLine(
                    $"_Static_assert(sizeof({type.Name}) == {Marshal.SizeOf(type)} && " +
                    $"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}, \"{type.Name}\");");
    }
}
