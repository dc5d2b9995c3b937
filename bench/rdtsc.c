// Prints the nanoseconds that a bare rdtsc takes: the floor for any clock on x64.

#include <stdio.h>
#include <time.h>
#include <x86intrin.h>

int main(void) {
  const int calls = 500000;
  struct timespec start;
  struct timespec end;
  unsigned long long total = 0;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int call = 0; call < calls; ++call) total += __rdtsc();
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%f\n", ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / calls);
  return total == 0;
}
