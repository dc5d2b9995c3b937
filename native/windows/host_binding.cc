// Binds Node-API to whichever executable loaded the addon. An import library would name node.exe,
// and fail in Electron and in a renamed game. For the prebuilds only: their build script defines
// TICKWRIGHT_NODE_API(EACH), which applies EACH to the name of every function.

#include <windows.h>

// A call to a dllimport function jumps through the pointer of this name.
#define TICKWRIGHT_DEFINE_SLOT(name) FARPROC __imp_##name = nullptr;
#define TICKWRIGHT_FILL_SLOT(name) __imp_##name = GetProcAddress(host, #name);

extern "C" {
TICKWRIGHT_NODE_API(TICKWRIGHT_DEFINE_SLOT)
}

namespace {

// Runs as the addon loads, under the loader lock; neither call loads a library.
[[gnu::constructor]] void BindToHost() {
  // A program that embeds Node as a library has the functions there.
  HMODULE host = GetModuleHandleW(L"libnode.dll");
  if (host == nullptr) host = GetModuleHandleW(nullptr);
  TICKWRIGHT_NODE_API(TICKWRIGHT_FILL_SLOT)
}

}  // namespace
