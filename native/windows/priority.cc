#include <algorithm>

#include "handle.h"
#include "helper_priority.h"

namespace tickwright {
namespace {

// THREAD_POWER_THROTTLING_STATE and its constants, which older SDKs lack.
struct ThrottlingState {
  ULONG version;
  ULONG control_mask;
  ULONG state_mask;
};
constexpr int kThreadPowerThrottling = 3;
constexpr ULONG kThrottlingVersion = 1;
constexpr ULONG kExecutionSpeed = 1;

// Keeps a thread off the slow cores and clock rates while its app is hidden, or leaves that to the
// system again. It fails before Windows 10 1709, which throttles nothing.
void PreventThrottling(HANDLE thread, bool prevent) {
  const auto set = FindFunction<BOOL WINAPI(HANDLE, int, void*, DWORD)>(
      GetModuleHandleW(L"kernel32.dll"), "SetThreadInformation");
  ThrottlingState state{kThrottlingVersion, prevent ? kExecutionSpeed : 0, 0};
  if (set != nullptr) set(thread, kThreadPowerThrottling, &state, sizeof state);
}

// The calling thread's place in the Multimedia Class Scheduler Service, which only it can give up.
class MultimediaTask {
 public:
  std::string Join() {
    if (task_ != nullptr) return "";
    const auto join =
        FindFunction<HANDLE WINAPI(LPCWSTR, LPDWORD)>(Library(), "AvSetMmThreadCharacteristicsW");
    if (join == nullptr) return "this Windows has no Multimedia Class Scheduler (avrt.dll)";
    // 0 asks for a new task.
    DWORD index = 0;
    task_ = join(L"Games", &index);
    if (task_ != nullptr) return "";
    return DescribeLastError("AvSetMmThreadCharacteristicsW") +
           ". It needs the Multimedia Class Scheduler service (MMCSS), with its task \"Games\"";
  }

  void Leave() {
    if (task_ == nullptr) return;
    const auto leave =
        FindFunction<BOOL WINAPI(HANDLE)>(Library(), "AvRevertMmThreadCharacteristics");
    if (leave != nullptr) leave(task_);
    task_ = nullptr;
  }

 private:
  // Loaded at the first request, so that other programs start without it, and then kept.
  static HMODULE Library() {
    static auto* const library = LoadLibraryExW(L"avrt.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return library;
  }

  HANDLE task_ = nullptr;
};

class OwnPriority final : public PriorityControl {
 public:
  std::string Set(Priority priority) override {
    if (normal_ == THREAD_PRIORITY_ERROR_RETURN) return "GetThreadPriority failed";
    if (priority == Priority::kRealtime) {
      std::string refusal = task_.Join();
      if (!refusal.empty()) return refusal;
    } else {
      // First, because the service sets the thread's priority for as long as it has the thread.
      task_.Leave();
      const int level =
          priority == Priority::kNormal ? normal_ : std::max(normal_, THREAD_PRIORITY_HIGHEST);
      if (SetThreadPriority(GetCurrentThread(), level) == 0) {
        return DescribeLastError("SetThreadPriority");
      }
    }
    PreventThrottling(GetCurrentThread(), priority != Priority::kNormal);
    return "";
  }

 private:
  int normal_ = GetThreadPriority(GetCurrentThread());
  MultimediaTask task_;
};

// A helper's priority is always raised, and no other thread can put it in a multimedia task.
class HelperPriority final : public PriorityControl {
 public:
  explicit HelperPriority(HANDLE helper) : helper_(helper) {}

  std::string Set(Priority priority) override {
    PreventThrottling(helper_, priority != Priority::kNormal);
    return "";
  }

 private:
  HANDLE helper_;
};

}  // namespace

std::unique_ptr<PriorityControl> ControlThisThread() { return std::make_unique<OwnPriority>(); }

void RaiseNewHelper(HANDLE helper) { SetThreadPriority(helper, THREAD_PRIORITY_TIME_CRITICAL); }

std::unique_ptr<PriorityControl> ControlHelper(HANDLE helper) {
  return std::make_unique<HelperPriority>(helper);
}

}  // namespace tickwright
