// What can be asked of the library itself.
namespace Talus.Safe
{
    public static unsafe class Library
    {
        /// <summary>That of the library that was loaded, as "major.minor.patch". It may be newer than this
        /// package.</summary>
        public static string Version => Native.Decode(Native.talus_version());
    }
}
