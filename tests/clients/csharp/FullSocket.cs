// TcpConnection against a listener that never reads.
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;
using Sightline;

static class FullSocket
{
    internal static void Check()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        int port = ((IPEndPoint)listener.LocalEndpoint).Port;
        using (var connection = new TcpConnection("127.0.0.1", port, new Login { Name = "ann" }))
        {
            Task talking = Task.Run(() =>
            {
                using (Socket peer = listener.AcceptSocket())
                {
                    while (connection.Pump(0))
                        if (peer.Available > 0) connection.Client.Say(Scope.Near, new string('x', 500));
                }
            });
            Transcripts.Require(talking.Wait(30000), "Pump() blocks on a full socket");
            Transcripts.Require(connection.EndCause == "the server has stopped reading", connection.EndCause);
        }
        listener.Stop();
    }
}
