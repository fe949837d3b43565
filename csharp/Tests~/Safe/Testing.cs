// Runs each public static method of each class whose name ends in Tests.
using System;
using System.Linq;
using System.Reflection;

static class Testing
{
    public static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected that " + what);
    }

    public static Kind Thrown<Kind>(Action call) where Kind : Exception
    {
        try { call(); }
        catch (Kind thrown) { return thrown; }
        throw new Exception("expected a " + typeof(Kind).Name);
    }

    public static bool Near(double a, double b) => Math.Abs(a - b) < 1e-6;

    static int Main()
    {
        int failed = 0;
        MethodInfo[] tests = typeof(Testing).Assembly.GetTypes().Where(it => it.Name.EndsWith("Tests"))
            .SelectMany(it => it.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
        foreach (MethodInfo test in tests)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException thrown)
            {
                ++failed;
                Console.WriteLine($"{test.DeclaringType}.{test.Name} failed: {thrown.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }
}
