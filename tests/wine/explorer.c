// Stands in for Explorer when a file is dropped on a program: `explorer PROGRAM FILE`.
#include <process.h>
#include <stddef.h>

int main(int count, char **words) {
    return count == 3 ? _spawnl(_P_WAIT, words[1], words[1], words[2], NULL) : 9;
}
