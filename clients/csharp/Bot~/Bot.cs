// A console client: it steers, casts and reads a property, then prints what it saw as JSON.
//     mcs -out:bot.exe Runtime/*.cs Bot~/Bot.cs && mono bot.exe 127.0.0.1:7777 ann 10
using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Threading;
using Sightline;

sealed class Bot
{
    Client client;
    readonly Random random = new Random();
    double nextTurnMs, nextCastMs, movedM;
    int entitiesSeen, casts;
    Pose? lastPose;

    static int Main(string[] arguments)
    {
        Thread.CurrentThread.CurrentCulture = CultureInfo.InvariantCulture;
        Uri server = null;
        double seconds = 0;
        if (arguments.Length != 3 || !Uri.TryCreate("tcp://" + arguments[0], UriKind.Absolute, out server) ||
            server.Port < 0 || !double.TryParse(arguments[2], out seconds) || !(seconds > 0))
        {
            Console.Error.WriteLine("usage: bot HOST:PORT NAME SECONDS");
            return 2;
        }
        // A real game makes a random key and keeps it. With this one, anyone can log in as the bot.
        var login = new Login { Name = arguments[1], Key = Encoding.UTF8.GetBytes("an example bot's key") };
        using (var connection = new TcpConnection(server.DnsSafeHost, server.Port, login))
        {
            var bot = new Bot { client = connection.Client };
            for (Stopwatch clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < seconds; Thread.Sleep(16))
            {
                double nowMs = clock.Elapsed.TotalMilliseconds;
                if (!connection.Pump(nowMs)) break;
                bot.client = connection.Client;
                bot.Play(nowMs);
            }
            bot.Report();
            string fault = connection.EndCause ?? (bot.client.Welcome == null ? "the login got no reply" : null);
            if (fault != null) Console.Error.WriteLine("bot: " + fault);
            return fault == null ? 0 : 1;
        }
    }

    void Play(double nowMs)
    {
        for (ClientEvent next; (next = client.PollEvent()) != null;)
            if (next is EnterEvent) entitiesSeen++;
            else if (next is SceneEvent) lastPose = null;
            else if (next is CastEvent cast && cast.CasterId == client.Scene?.OwnId) casts++;
        if (client.Own == null) return;

        if (nowMs >= nextTurnMs)
        {
            nextTurnMs = nowMs + 500;
            float directionDeg = random.Next(360);
            client.Steer(directionDeg, 1, directionDeg, nowMs);
        }
        if (nowMs >= nextCastMs)
        {
            nextCastMs = nowMs + 1000;
            Skill ready = client.Welcome.Skills.FirstOrDefault(
                skill => skill.IsOwn && skill.Shape != Shape.Single && skill.ReadyTick <= client.ServerTick(nowMs));
            if (ready != null) client.Cast(ready);
        }
        Pose pose = client.PredictedPose, from = lastPose ?? pose;
        movedM += Math.Sqrt(Math.Pow(pose.X - from.X, 2) + Math.Pow(pose.Y - from.Y, 2));
        lastPose = pose;
    }

    void Report()
    {
        Stats stats = client.Stats;
        Value? mana = client.ValueOf(client.Own, client.Welcome?.FindProperty("mana"));
        Console.WriteLine(
            "{{\"entities_seen\": {0}, \"digests_checked\": {1}, \"violations\": {2}, \"acks\": {3}, " +
            "\"mispredictions\": {4}, \"moved_m\": {5:F2}, \"casts\": {6}, \"mana\": {7}, \"rtt_ms\": {8:F2} }}",
            entitiesSeen, stats.DigestsChecked, client.Error == null ? 0 : 1, stats.Acks, stats.Mispredictions,
            movedM, casts, mana.HasValue ? mana.Value.Number.ToString("R") : "null", stats.RttMs);
    }
}
