// Runs a program with a stack of 256 KiB and its output discarded, and prints its exit status (or minus its signal),
// CPU seconds and peak memory in bytes. A child of Python would count Python's memory as its own.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

int main(int, char** arguments) {
  const pid_t child = fork();
  if (child == 0) {
    constexpr rlimit stack{256U << 10U, 256U << 10U};
    constexpr rlimit runaway_seconds{120, 120};
    const bool is_confined = setrlimit(RLIMIT_STACK, &stack) == 0 && setrlimit(RLIMIT_CPU, &runaway_seconds) == 0;
    if (is_confined && dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0) execv(arguments[1], arguments + 1);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) return 1;
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  std::printf("%d %f %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
              seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024);
}
