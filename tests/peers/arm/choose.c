/* A switch, function pointers and globals of every kind. */
typedef int (*action)(int);

int negate(int x);
int fallback(int x);
int choose(int key, int x);
action pick(int x);

int counter = 7;
unsigned char flags[5];
static short history[12];
static long long total = 0x123456789aLL;
const char *const names[] = {"zero", "one", "two\n"};
const float scale = 1.5f;

static int twice(int x) {
    return 2 * x;
}
int negate(int x) {
    return -x;
}
__attribute__((weak)) int fallback(int x) {
    return x ^ 0x5a5a5a5a;
}

action actions[] = {twice, negate, fallback};

__attribute__((noinline)) int choose(int key, int x) {
    switch (key) {
    case 0: return twice(x) + counter;
    case 1: return actions[x & 1](x);
    case 2: flags[x & 3] = (unsigned char)x; return 100000;
    case 3: history[x & 7] = (short)x; return history[1];
    case 4: total += x; return (int)(total >> 32);
    case 5: return names[x & 1][0];
    case 6: return (int)__builtin_bswap32((unsigned)x);
    case 8: counter++; return (signed char)x;
    default: return fallback(x);
    }
}

action pick(int x) {
    return x > 3 ? twice : negate;
}

int main(void) {
    volatile int buffer[300];
    for (int i = 0; i < 300; i++)
        buffer[i] = choose(i & 15, i);
    if (buffer[3] == 77)
        __builtin_trap();
    return pick(buffer[299])(buffer[0]);
}
