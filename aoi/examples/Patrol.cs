// patrol.c in C#, through P/Invoke. It needs libaoi.so or aoi.dll where the runtime looks for them:
//   mcs -unsafe Patrol.cs && LD_LIBRARY_PATH=path/to/lib mono Patrol.exe
using System;
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Sequential)]
struct Vec
{
    public float X, Y, Z;
}

[StructLayout(LayoutKind.Sequential)]
unsafe struct View
{
    public uint Shape, LevelCount;
    public fixed float Radii[3];
    public fixed float HalfExtents[9];
    public float Margin;
}

[StructLayout(LayoutKind.Sequential)]
struct AoiEvent
{
    public ulong Watcher, Target, WatcherUser, TargetUser;
    public byte OldLevel, NewLevel;
}

static unsafe class Aoi
{
    const string Library = "aoi";
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int aoi_create(IntPtr options, out IntPtr world);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void aoi_destroy(IntPtr world);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int aoi_add_many(IntPtr world, Vec[] positions, View* view, ulong[] users,
                                          UIntPtr count, [Out] ulong[] handles, UIntPtr* done);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int aoi_move_many(IntPtr world, ulong[] entities, Vec[] positions,
                                           UIntPtr count, UIntPtr* done);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int aoi_update(IntPtr world);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern AoiEvent* aoi_events(IntPtr world, out UIntPtr count);

    [DllImport(Library, CallingConvention = Cdecl)]
    static extern IntPtr aoi_status_text(int status);

    public static void Check(int status)
    {
        if (status != 0)
            throw new InvalidOperationException(Marshal.PtrToStringAnsi(aoi_status_text(status)));
    }
}

static class Patrol
{
    static unsafe void Main()
    {
        string[] names = { "guard", "chest" };
        Aoi.Check(Aoi.aoi_create(IntPtr.Zero, out IntPtr world));

        // An array of one here; a game would pass all its guards, and then all its chests.
        var one = new UIntPtr(1);
        var view = new View { LevelCount = 1, Margin = 5 };
        view.Radii[0] = 30;
        ulong[] guards = new ulong[1], chests = new ulong[1];
        Vec[] positions = { new Vec() };
        Aoi.Check(Aoi.aoi_add_many(world, positions, &view, new ulong[] { 0 }, one, guards, null));
        Aoi.Check(Aoi.aoi_add_many(world, new[] { new Vec { X = 50 } }, null, new ulong[] { 1 }, one,
                                   chests, null));

        for (int x = 0; x <= 100; x++)
        {
            positions[0].X = x;
            Aoi.Check(Aoi.aoi_move_many(world, guards, positions, one, null));
            Aoi.Check(Aoi.aoi_update(world));

            // The events are read where they lie, with no copy and no garbage.
            AoiEvent* events = Aoi.aoi_events(world, out UIntPtr count);
            for (AoiEvent* e = events; e < events + (ulong)count; e++)
                Console.WriteLine($"at {x} m the {names[e->WatcherUser]} " +
                                  $"{(e->NewLevel > 0 ? "sees" : "loses")} the {names[e->TargetUser]}");
        }
        Aoi.aoi_destroy(world);
    }
}
