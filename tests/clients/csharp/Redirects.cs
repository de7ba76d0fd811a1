// TcpConnection against two listeners of the test's own, which play a cluster's part of a redirect.
using System.Net;
using System.Net.Sockets;
using System.Threading;
using Sightline;

static class Redirects
{
    const int ReasonRedirect = 25, ReasonBadTicket = 26;

    internal static void Check()
    {
        TcpListener first = Listen(), second = Listen();
        using (var connection = new TcpConnection("127.0.0.1", PortOf(first), new Login { Name = "ann" }))
        {
            WireWriter redirect = new WireWriter().Text(1, "127.0.0.1:" + PortOf(second)).Text(3, "ticket");
            Answer(connection, first, null, new WireWriter().Varint(1, ReasonRedirect).Message(3, redirect));
            Answer(connection, second, "ticket", new WireWriter().Varint(1, ReasonBadTicket));
            Answer(connection, first, null, new WireWriter().Varint(1, ReasonBadTicket));
            PumpUntil(connection, () => connection.EndCause != null);
            Transcripts.Require(connection.Client.PollEvent() is RedirectEvent, "the events of an earlier connection");
        }
        first.Stop();
        second.Stop();
    }

    static TcpListener Listen()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        return listener;
    }

    static int PortOf(TcpListener listener) => ((IPEndPoint)listener.LocalEndpoint).Port;

    static void PumpUntil(TcpConnection connection, System.Func<bool> isDone)
    {
        for (int turn = 0; !isDone(); turn++, Thread.Sleep(1))
        {
            Transcripts.Require(turn < 30000, "a redirect was not followed: " + connection.EndCause);
            connection.Pump(turn);
        }
    }

    // Takes a login, which must have this ticket, and ends the connection with the bye.
    static void Answer(TcpConnection connection, TcpListener listener, string ticket, WireWriter bye)
    {
        PumpUntil(connection, listener.Pending);
        using (Socket socket = listener.AcceptSocket())
        {
            PumpUntil(connection, () => socket.Available > 0);
            var bytes = new byte[128];
            var message = new WireReader(bytes, 1, socket.Receive(bytes));
            message.Next();
            var texts = new string[8];
            for (WireReader login = message.Message; login.Next();)
                if (login.Number == 2 || login.Number == 7) texts[login.Number] = login.Text;
            Transcripts.Require(texts[2] == "ann" && texts[7] == ticket, "the login after a redirect");
            socket.Send(new WireWriter().Sized(new WireWriter().Message(17, bye).Bytes).Bytes.ToArray());
        }
    }
}
