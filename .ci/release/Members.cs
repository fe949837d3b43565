// Prints each public member of the C# binding that it is built with, one a line, so that two bindings can be compared.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

static class Members
{
    const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    // What a caller relies on beyond the member's name and type.
    static string Detail(MemberInfo member)
    {
        if (member is MethodBase method) return string.Join(", ", method.GetParameters().Select(it => it.Name));
        if (!(member is FieldInfo field)) return "";
        if (field.IsLiteral) return field.Name.StartsWith("TALUS_VERSION_") ? "" : $"= {field.GetRawConstantValue()}";
        return field.DeclaringType.IsValueType ? $"at {Marshal.OffsetOf(field.DeclaringType, field.Name)}" : "";
    }

    // The compiler numbers the types that it nests for fixed arrays, so their names may change.
    static string Signature(MemberInfo member) =>
        member is FieldInfo field && field.FieldType.IsNested
            ? $"{field.FieldType.GetFields()[0].FieldType}[{Marshal.SizeOf(field.FieldType)} bytes] {field.Name}"
            : member.ToString();

    static void Main()
    {
        foreach (var type in typeof(Talus.Native).Assembly.GetTypes().Where(it => it.IsPublic))
        {
            Console.WriteLine($"{type} : {type.BaseType}");
            foreach (var member in type.GetMembers(Declared).Where(it => !it.Name.StartsWith("reserved") && !(it is Type)))
                Console.WriteLine($"{type}: {Signature(member)} {Detail(member)}");
        }
    }
}
