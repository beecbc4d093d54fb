# Posts a hook's input to the daemon and prints the reply, or else pipes the input to the Node client.
# Arguments: socket, seconds to wait, size limit, the launcher's path, then the NAME=value entries.
# It loads no module, so the numbers are Linux's. It never dies, as an agent takes some exit codes for a denial.
my ($path, $wait, $limit, $launcher, @entries) = @ARGV;
my ($AF_UNIX, $STREAM, $SOL_SOCKET, $RCVTIMEO, $SNDTIMEO, $NOSIGNAL, $EAGAIN) = (1, 1, 1, 20, 21, 0x4000, 11);
my ($input, $reply, $chunk, $got, $daemon) = ("", "");
binmode $_ for STDIN, STDOUT;
delete $ENV{PERL_SKIP_LOCALE_INIT};
my @node_client = ("/bin/sh", $launcher, "node");
my $timeout = $wait > 0 && $wait < 1e6 && pack "l!l!", $wait, ($wait - int $wait) * 1e6;
$timeout && socket($daemon, $AF_UNIX, $STREAM, 0)
  && setsockopt($daemon, $SOL_SOCKET, $RCVTIMEO, $timeout)
  && setsockopt($daemon, $SOL_SOCKET, $SNDTIMEO, $timeout)
  && connect($daemon, pack "S Z108", $AF_UNIX, $path)
  or exec @node_client;

read STDIN, $input, $limit + 1;
my $body = join "\0", @entries, $input;
my $request = "POST /hook HTTP/1.0\r\nHost: localhost\r\nContent-Length: " . length($body) . "\r\n\r\n$body";
my $silent = length $body <= $limit && (send($daemon, $request, $NOSIGNAL) // length $request) < length $request;
while (length $body <= $limit && !$silent) {
  $got = recv $daemon, $chunk, 65536, 0;
  $silent = !defined $got && $! == $EAGAIN;
  last unless defined $got && length $chunk;
  $reply .= $chunk;
  # The daemon journals its answer before it closes the connection, and the agent need not wait for that.
  my ($head, $text) = split /\r\n\r\n/, $reply, 2;
  next unless defined $text && $head =~ /\AHTTP\S+ 200 .*content-length: (\d+)/is && $1 == length $text;
  print $text;
  exit 0;
}

# Closed first, so that a daemon that wakes up finds that its answer was not delivered.
close $daemon;
open my $client, "|-", @node_client, $silent ? "--silent-daemon" : ();
binmode $client;
$SIG{PIPE} = "IGNORE";
print $client $input;
close $client;
