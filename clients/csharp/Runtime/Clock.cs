using System;

namespace Sightline
{
    /// <summary>Keeps the server's time. An origin is when a frame of tick 0 would have arrived.</summary>
    internal sealed class Clock
    {
        // Delay only ever makes an arrival late, so an early one says more than a late one.
        const double EarlyGain = 0.5, LateGain = 0.1, RttGain = 0.125;
        const double MaxSlew = 0.1, JumpMs = 500, PingIntervalMs = 2000;

        readonly double tickMs;
        readonly Stats stats;
        double originMs, originAtMs, targetOriginMs, pingedAtMs = double.NegativeInfinity;

        internal Clock(double tickMs, Stats stats, uint tick, double nowMs)
        {
            this.tickMs = tickMs;
            this.stats = stats;
            originMs = targetOriginMs = nowMs - tick * tickMs;
            originAtMs = nowMs;
        }

        /// <summary>The tick whose frame is due about now: half a round trip behind the server's.</summary>
        internal double ArrivingTick(double nowMs) => (nowMs - OriginAt(nowMs)) / tickMs;

        internal void NoteArrival(double tick, double nowMs)
        {
            double sampleMs = nowMs - tick * tickMs;
            originMs = OriginAt(nowMs);
            originAtMs = nowMs;
            if (Math.Abs(sampleMs - originMs) > JumpMs) originMs = targetOriginMs = sampleMs;
            targetOriginMs += (sampleMs - targetOriginMs) * (sampleMs < targetOriginMs ? EarlyGain : LateGain);
        }

        /// <summary>The Ping to send now, or null.</summary>
        internal WireWriter PingIfDue(double nowMs)
        {
            if (nowMs - pingedAtMs < PingIntervalMs) return null;
            pingedAtMs = nowMs;
            return new WireWriter().Varint(1, PingId(nowMs));
        }

        internal void ReadPong(WireReader pong, double nowMs)
        {
            uint id = 0, tick = 0, sinceTickUs = 0;
            while (pong.Next())
                if (pong.Number == 1) id = pong.UInt32;
                else if (pong.Number == 2) tick = pong.UInt32;
                else if (pong.Number == 3) sinceTickUs = pong.UInt32;
            double rttMs = unchecked(PingId(nowMs) - id) / 1000.0;
            stats.RttMs += (rttMs - stats.RttMs) * (stats.RttMs > 0 ? RttGain : 1);
            NoteArrival(tick + sinceTickUs / 1000.0 / tickMs, nowMs);
        }

        // The time of sending, in microseconds that wrap, and never 0.
        static uint PingId(double nowMs) => unchecked((uint)(long)(nowMs * 1000)) | 1;

        double OriginAt(double nowMs)
        {
            double reachMs = MaxSlew * Math.Max(0, nowMs - originAtMs);
            return originMs + Math.Max(-reachMs, Math.Min(targetOriginMs - originMs, reachMs));
        }
    }
}
