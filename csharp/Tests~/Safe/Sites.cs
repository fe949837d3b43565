// The fields and bodies that the tests share.
using System.Linq;
using Talus.Safe;
using static Talus.Native;

static class Sites
{
    public static Field Sand() => new Field(Defaults.Field(65, 41, 0.05), Defaults.Material(TALUS_PRESET_DRY_SAND));

    public static Field Unsettled()
    {
        Field field = Sand();
        field.Pour(new Vector(2.5, 1, 0), 0.1);
        return field;
    }

    /// <summary>A cube of 20 cm that feels the soil, with its centre at y = 1.</summary>
    public static Body AddBox(Field field, double x, double z)
    {
        Body box = field.AddBody(new RigidPose(x, 1, z), Shape.Box(new Vector(0.1, 0.1, 0.1)));
        box.SetForceOptions(Defaults.Forces());
        return box;
    }

    public static float[,] HeightsOf(Field field)
    {
        var heights = new float[field.Grid.height, field.Grid.width];
        field.ReadHeights(0, 0, heights);
        return heights;
    }

    public static bool Same(float[,] a, float[,] b) => a.Cast<float>().SequenceEqual(b.Cast<float>());
}
