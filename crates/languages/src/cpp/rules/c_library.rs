//! The headers and the commonest names of the C library and POSIX.

use std::sync::LazyLock;

use foldhash::HashSet;

const HEADERS: &str = "\
    alloca.h assert.h byteswap.h complex.h ctype.h dirent.h dlfcn.h elf.h endian.h err.h errno.h fcntl.h fenv.h \
    float.h fnmatch.h getopt.h glob.h grp.h iconv.h inttypes.h libgen.h limits.h locale.h malloc.h math.h memory.h \
    netdb.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h \
    stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h syslog.h termios.h threads.h time.h unistd.h \
    utime.h wchar.h wctype.h";

const NAMES: &str = "\
    assert errno offsetof NULL EOF FILE DIR stdin stdout stderr bool true false va_list va_start va_arg va_end \
    va_copy size_t ssize_t off_t ptrdiff_t time_t pid_t uid_t gid_t mode_t socklen_t intptr_t uintptr_t intmax_t \
    uintmax_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t PRId32 PRIu32 PRIx32 PRId64 PRIu64 \
    PRIx64 CHAR_BIT INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX ULONG_MAX LLONG_MIN LLONG_MAX ULLONG_MAX SIZE_MAX \
    PATH_MAX INT16_MAX INT32_MIN INT32_MAX INT64_MIN INT64_MAX UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX INT64_C \
    UINT64_C EACCES EAGAIN EBADF EBUSY ECONNREFUSED ECONNRESET EEXIST EINPROGRESS EINTR EINVAL EIO EISDIR ENOENT \
    ENOMEM ENOSPC ENOSYS ENOTDIR EOVERFLOW EPERM EPIPE ERANGE ETIMEDOUT EWOULDBLOCK EXIT_FAILURE EXIT_SUCCESS \
    O_APPEND O_CLOEXEC O_CREAT O_EXCL O_NONBLOCK O_RDONLY O_RDWR O_TRUNC O_WRONLY SEEK_CUR SEEK_END SEEK_SET S_ISDIR \
    S_ISLNK S_ISREG SIGALRM SIGCHLD SIGHUP SIGINT SIGKILL SIGPIPE SIGQUIT SIGTERM SIGUSR1 SIGUSR2 STDERR_FILENO \
    STDIN_FILENO STDOUT_FILENO POLLIN POLLOUT AF_INET AF_INET6 AF_UNIX malloc calloc realloc free alloca abort exit \
    _exit atexit getenv setenv unsetenv system qsort bsearch rand srand random abs labs llabs atoi atol atof strtol \
    strtoul strtoll strtoull strtod realpath mkstemp getopt getopt_long optarg optind memchr memcmp memcpy memmove \
    memset strcat strchr strcmp strcpy strcspn strdup strerror strlen strncat strncmp strncpy strndup strnlen \
    strpbrk strrchr strsep strspn strstr strtok strtok_r strcasecmp strncasecmp isalnum isalpha isdigit islower \
    isprint isspace isupper isxdigit tolower toupper setlocale setjmp longjmp printf fprintf sprintf snprintf \
    vprintf vfprintf vsprintf vsnprintf asprintf vasprintf scanf sscanf fscanf perror fopen fdopen freopen fclose \
    fflush fread fwrite fgetc fgets fputc fputs getc getchar getline putc putchar puts ungetc fseek ftell rewind \
    feof ferror fileno popen pclose remove rename ceil floor round rint trunc fabs fmod fmax fmin sqrt pow exp log \
    log2 log10 sin cos tan atan atan2 isnan isinf isfinite time clock tm timeval timespec timezone gettimeofday \
    clock_gettime gmtime gmtime_r localtime localtime_r mktime strftime sleep usleep nanosleep alarm open close read \
    write pread pwrite readv writev iovec lseek dup dup2 pipe fcntl ioctl fsync ftruncate stat fstat lstat access \
    chmod chdir getcwd mkdir rmdir link unlink symlink readlink umask isatty opendir readdir closedir dirent mmap \
    munmap fork execv execvp wait waitpid kill raise signal sigaction getpid getuid geteuid passwd syslog dlopen \
    dlsym dlclose socket bind listen accept connect shutdown send sendto recv recvfrom select poll pollfd getsockopt \
    setsockopt getsockname getaddrinfo freeaddrinfo addrinfo sockaddr sockaddr_in sockaddr_in6 sockaddr_storage \
    sockaddr_un inet_ntop inet_pton htonl htons ntohl ntohs EDOM POLLERR POLLHUP POLLPRI POLLRDHUP fd_set sigset_t \
    rusage rlimit utsname termios winsize msghdr hostent";

pub(super) fn has_header(path: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| HEADERS.split_ascii_whitespace().collect());
    ["sys/", "arpa/", "netinet/"].iter().any(|folder| path.starts_with(folder)) || KNOWN.contains(path)
}

pub(super) fn has_name(name: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| NAMES.split_ascii_whitespace().collect());
    name.starts_with("pthread_") || KNOWN.contains(name)
}
