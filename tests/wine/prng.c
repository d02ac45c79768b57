// Rust programs need bcryptprimitives.dll, which Windows 10 has and Wine 8 lacks. This stands in
// for it, in the tests' own Wine prefix only.
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return SystemFunction036(buffer, length);
}
