// The C# library against the vectors and transcripts that the other clients share.
//     transcripts.exe TESTS_FOLDER < VECTORS, with the vectors as lines from tests/deep/clients.sh
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Sightline;

sealed class Transcripts
{
    static string folder;

    readonly List<string> printed = new List<string>();
    Client client;
    double nowMs;

    static int Main(string[] arguments)
    {
        folder = arguments[0];
        int vectorCount = CheckVectors();
        string[] paths = Directory.GetFiles(Path.Combine(folder, "clients/transcripts"), "*.txt");
        foreach (string path in paths) new Transcripts().Check(path);
        Redirects.Check();
        FullSocket.Check();
        CheckWalkAfterSteering();
        Console.WriteLine($"C#: {vectorCount} vectors and {paths.Length} transcripts");
        return vectorCount > 0 && paths.Length > 0 ? 0 : 1;
    }

    internal static void Require(bool holds, string what)
    {
        if (holds) return;
        Console.Error.WriteLine("C# differs: " + what);
        Environment.Exit(1);
    }

    // A move after the walk would end it.
    static void CheckWalkAfterSteering()
    {
        var played = new Transcripts();
        played.Check(Path.Combine(folder, "clients/transcripts/play.txt"));
        Client client = played.client;
        client.Update(played.nowMs);
        client.Steer(0, 1, 0, played.nowMs);
        client.Steer(0, 0, 0, played.nowMs + 150);
        Require(client.TakeOutput() != null, "steering sent nothing");
        client.WalkTo(new Point(1, 1));
        client.TakeOutput();
        client.Steer(0, 0, 0, played.nowMs + 400);
        Require(client.TakeOutput() == null, "a move followed a walk to a point");
        client.Steer(float.NaN, 1, 0, played.nowMs + 400);
        Require(client.PredictedPose.SpeedMPerS == 0, "it walks with no direction");
    }

    static int CheckVectors()
    {
        Ground ground = null;
        int count = 0;
        for (string line; (line = Console.ReadLine()) != null; count++)
        {
            string[] words = line.Split(' ');
            double[] n = words.Skip(1).Select(word => double.Parse(word, CultureInfo.InvariantCulture)).ToArray();
            if (words[0] == "ground") ground = new Ground((float)n[0], (float)n[1]);
            else if (words[0] == "walls") ground.ReadWalls(EncodeWalls(n));
            else if (words[0] == "sine") Require(Direction.Sine((int)n[0]) == n[1], line);
            else if (words[0] == "position") Require(IsPositionRight(n), line);
            else Require(ground.Step(At(n, 0), (int)n[2], (int)n[3], (long)n[4]).Equals(At(n, 5)), line);
        }
        return count;
    }

    static IntPoint At(double[] numbers, int place) => new IntPoint((long)numbers[place], (long)numbers[place + 1]);

    static WireReader EncodeWalls(double[] n)
    {
        WireWriter walls = new WireWriter().Float(1, (float)n[0]);
        for (int i = 1; i < n.Length; i++) walls.Varint(Math.Min(i + 1, 6), (ulong)n[i]);
        return new WireReader(walls.Bytes.ToArray(), 0, walls.Bytes.Count);
    }

    static bool IsPositionRight(double[] n)
    {
        var baseline = new Baseline
        {
            StartTick = (uint)n[0], Start = At(n, 1), Gait = (Gait)n[3], Speed = (uint)n[4], Heading = (int)n[5], Leg = At(n, 6),
        };
        return baseline.PositionAt((uint)n[8], true).Equals(At(n, 9)) && baseline.Fingerprint() == n[11];
    }

    void Check(string path)
    {
        string[] expected = File.ReadAllLines(path);
        foreach (string line in expected) Run(line);
        for (int i = 0; i < Math.Max(expected.Length, printed.Count); i++)
            Require(expected.ElementAtOrDefault(i) == printed.ElementAtOrDefault(i), $"{path}:{i + 1}: {printed.ElementAtOrDefault(i)}");
    }

    void Run(string line)
    {
        string[] words = line.Split(' ');
        if (!new[] { "#", "new", "<", "file", "move", "?" }.Contains(words[0])) return;
        printed.Add(line);
        client?.Update(nowMs += 10000);
        if (words[0] == "new") client = new Client(new Login());
        else if (words[0] == "file") Receive(File.ReadAllBytes(Path.Combine(folder, words[1])));
        else if (words[0] == "<") Receive(FromHex(words[1]));
        else if (words[0] == "move") client.Move(ushort.Parse(words[1]), int.Parse(words[2]), ushort.Parse(words[3]));
        else if (words[0] == "?") PrintState();
    }

    static byte[] FromHex(string hex) =>
        Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

    // In small pieces, so that frames are split in every way.
    void Receive(byte[] bytes)
    {
        for (int at = 0; at < bytes.Length; at += 7)
            Require(client.Receive(bytes, at, Math.Min(7, bytes.Length - at), nowMs), client.Error);
        for (ClientEvent next; (next = client.PollEvent()) != null;)
            if (Describe(next) != null) printed.Add(Describe(next));
    }

    static string Describe(ClientEvent happened)
    {
        if (happened is CastEvent cast) return $"cast {cast.CasterId} {cast.SkillId} {cast.TargetId}";
        if (happened is HealthEvent hit)
            return $"{(hit.IsHeal ? "heal" : "damage")} {hit.SubjectId} {hit.SourceId} {hit.Amount} {hit.HpLeft}";
        if (happened is DisplaceEvent jump) return $"displace {jump.SubjectId} {(int)jump.Cause}";
        if (happened is DeathEvent death) return $"death {death.SubjectId} {death.KillerId}";
        if (happened is ChatEvent chat) return $"chat {chat.SpeakerId} {(int)chat.Scope} {chat.SpeakerName} {chat.Text}";
        if (happened is CallEvent call) return $"call {call.CallerId} {call.Name} {call.Payload.Length}";
        if (happened is RefusalEvent refusal) return $"refusal {refusal.Cause} {refusal.Action} {refusal.SkillId}";
        if (happened is SocialEvent notice) return $"social {(int)notice.Change} {(int)notice.Group} {notice.PlayerName}";
        return null;
    }

    static string InUnits(Pose pose, double unitM) =>
        $"{Math.Floor(pose.X / unitM + 0.5)} {Math.Floor(pose.Y / unitM + 0.5)}";

    void PrintState()
    {
        Welcome welcome = client.Welcome;
        printed.Add($"tick {client.Tick} digests {client.Stats.DigestsChecked}");
        foreach (Entity entity in client.Entities)
        {
            printed.Add($"entity {entity.Id} {(int)entity.Kind} {entity.Level} " +
                InUnits(client.PoseAtTick(entity, client.Tick), welcome.QuantumM) +
                (entity.Level <= 2 ? $" {entity.Look} \"{entity.Name}\"" : "") +
                (entity.Level == 1 ? $" {entity.Hp} {entity.MaxHp}" : ""));
            foreach (Property property in welcome.Properties)
                if (client.ValueOf(entity, property) != null)
                    printed.Add($"  value {property.Name} {Describe(client.ValueOf(entity, property).Value)}");
            foreach (ActiveStatus held in entity.Statuses) printed.Add($"  status {held.Status.Name} {held.EndTick}");
        }
        foreach (Skill skill in welcome.Skills)
            if (skill.IsOwn && welcome.Features.HasFlag(Features.Skills)) printed.Add($"skill {skill.Id} {skill.ReadyTick}");
        if (welcome.Features.HasFlag(Features.Prediction)) printed.Add("predicted " + InUnits(client.PredictedPose, 1.0 / 1024));
    }

    static string Describe(Value value) =>
        value.Type == PropertyType.Text ? value.Text : BitConverter.DoubleToInt64Bits(value.Number).ToString("x16");
}
