# Posts a hook's input to the daemon and prints the reply, or else pipes the input to the Node client.
# Arguments: socket, seconds to wait, size limit, the launcher's path, then the NAME=value entries.
# It loads no module, so the numbers are Linux's. It never dies, as an agent takes some exit codes for a denial.
# Compiling is most of its cost: it has no regular expression, and what is rare is text for `eval`.
my ($path, $wait, $limit, $launcher, @entries) = @ARGV;
my ($AF_UNIX, $STREAM, $SOL_SOCKET, $RCVTIMEO, $SNDTIMEO, $NOSIGNAL, $EAGAIN) = (1, 1, 1, 20, 21, 0x4000, 11);
my ($input, $reply, $chunk, $daemon, $silent) = ("", "");
binmode STDIN;
binmode STDOUT;
1 while length $input <= $limit && sysread STDIN, $input, 65536, length $input;
my $body = join "\0", @entries, $input;
my $request = "POST /hook HTTP/1.0\r\nHost: localhost\r\nContent-Length: " . length($body) . "\r\n\r\n$body";
my $timeout = $wait > 0 && $wait < 1e6 && pack "l!l!", $wait, ($wait - int $wait) * 1e6;

if (length $body <= $limit && $timeout
  && socket($daemon, $AF_UNIX, $STREAM, 0)
  && setsockopt($daemon, $SOL_SOCKET, $RCVTIMEO, $timeout)
  && setsockopt($daemon, $SOL_SOCKET, $SNDTIMEO, $timeout)
  && connect($daemon, pack "S Z108", $AF_UNIX, $path)) {
  $silent = (send($daemon, $request, $NOSIGNAL) // length $request) < length $request;
  until ($silent) {
    $silent = $! == $EAGAIN, last unless defined recv $daemon, $chunk, 65536, 0;
    last unless length $chunk;
    $reply .= $chunk;
    # The daemon journals its answer before it closes the connection, and the agent need not wait for that.
    my ($text, $size) = (index($reply, "\r\n\r\n") + 4, index(lc $reply, "content-length: ") + 16);
    next unless $text > $size && $size > 16 && substr($reply, 9, 3) eq "200";
    print(substr $reply, $text), exit 0 if substr($reply, $size, 10) == length($reply) - $text;
  }
  # Closed first, so that a daemon that wakes up finds that its answer was not delivered.
  close $daemon;
}

eval q{
  delete $ENV{PERL_SKIP_LOCALE_INIT};
  open my $client, "|-", "/bin/sh", $launcher, "node", $silent ? "--silent-daemon" : ();
  binmode $client;
  $SIG{PIPE} = "IGNORE";
  print $client $input;
  close $client;
};
