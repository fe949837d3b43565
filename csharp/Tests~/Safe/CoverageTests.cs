// The safe classes keep up with the C ABI.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Talus;
using static Testing;

static class CoverageTests
{
    const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static |
        BindingFlags.Instance | BindingFlags.DeclaredOnly;

    // `talus_field_settle_watched`, `talus_field_pour_moving` and `talus_material_from_packing` do all that these do.
    static readonly string[] Superseded = { "talus_field_settle", "talus_field_pour", "talus_material_derive" };

    // These read and write the host's mjModel and mjData through bare pointers, at offsets that only a C compiler can
    // take from MuJoCo's headers. No wrapper could check either, so none could be safe.
    const string MuJoCo = "talus_mujoco_";

    /// <summary>The operands of `call` and `ldftn`. Compiled code is read so that a comment cannot pass for a
    /// call.</summary>
    static IEnumerable<int> TokensUsedBy(MethodBase method)
    {
        byte[] code = method.GetMethodBody()?.GetILAsByteArray() ?? new byte[0];
        for (int at = 0; at + 4 < code.Length; ++at)
            if (code[at] == 0x28 || at > 0 && code[at - 1] == 0xFE && code[at] == 0x06)
                yield return BitConverter.ToInt32(code, at + 1);
    }

    public static void EveryCFunctionIsWrapped()
    {
        var used = new HashSet<int>(typeof(Native).Assembly.GetTypes().Where(it => it.Namespace == "Talus.Safe")
            .SelectMany(it => it.GetMethods(All).Concat<MethodBase>(it.GetConstructors(All)))
            .Append(typeof(Native).GetMethod(nameof(Native.Check))).SelectMany(TokensUsedBy));
        string[] unused = typeof(Native).GetMethods(All)
            .Where(it => it.Name.StartsWith("talus_") && !it.Name.StartsWith(MuJoCo) && !used.Contains(it.MetadataToken))
            .Select(it => it.Name).ToArray();
        Expect(!unused.Except(Superseded).Any(), "Talus.Safe calls " + string.Join(", ", unused.Except(Superseded)));
        Expect(!Superseded.Except(unused).Any(), "each superseded function exists, and is not called");
    }
}
