#include <memory>
#include <string>

#include "../../native/priority_holds.h"
#include "expect.h"

namespace tickwright {
namespace {

// A thread whose priority and privileges the test can see and change.
struct FakeThread final : Thread {
  std::unique_ptr<PriorityControl> ControlPriority() override;

  Priority priority = Priority::kNormal;
  Priority refused = Priority::kNormal;
  int controls = 0;
};

class FakeControl final : public PriorityControl {
 public:
  explicit FakeControl(FakeThread* thread) : thread_(thread) { ++thread_->controls; }
  ~FakeControl() override { --thread_->controls; }

  std::string Set(Priority priority) override {
    if (priority != Priority::kNormal && priority == thread_->refused) return "not allowed";
    thread_->priority = priority;
    return "";
  }

 private:
  FakeThread* thread_;
};

std::unique_ptr<PriorityControl> FakeThread::ControlPriority() {
  return std::make_unique<FakeControl>(this);
}

FakeThread own;

void KeepsTheHighestLevelThatIsHeld() {
  auto high = PriorityHold::Request(Priority::kHigh).value;
  auto realtime = PriorityHold::Request(Priority::kRealtime).value;
  auto high_again = PriorityHold::Request(Priority::kHigh).value;
  high.reset();
  EXPECT(own.priority == Priority::kRealtime);
  realtime.reset();
  EXPECT(own.priority == Priority::kHigh);
  high_again.reset();
  EXPECT(own.priority == Priority::kNormal && own.controls == 0);
}

void RefusesEachLevelOnItsOwn() {
  for (const Priority refused : {Priority::kHigh, Priority::kRealtime}) {
    const Priority allowed = refused == Priority::kHigh ? Priority::kRealtime : Priority::kHigh;
    own.refused = refused;
    EXPECT(PriorityHold::Request(refused).reason == "not allowed");
    auto hold = PriorityHold::Request(allowed).value;
    EXPECT(PriorityHold::Request(refused).value == nullptr);
    EXPECT(own.priority == allowed);
    hold.reset();
    EXPECT(own.priority == Priority::kNormal && own.controls == 0);
  }
  own.refused = Priority::kNormal;
}

void KeepsALevelWhosePrivilegeIsGoneWhenResponsiveIsAdded() {
  auto realtime = PriorityHold::Request(Priority::kRealtime).value;
  own.refused = Priority::kRealtime;
  const auto responsive = PriorityHold::Request(Priority::kResponsive).value;
  EXPECT(responsive != nullptr && own.priority == Priority::kRealtime);
  realtime.reset();
  EXPECT(own.priority == Priority::kResponsive);
  own.refused = Priority::kNormal;
}

void LeavesRealtimeEvenIfHighIsNoLongerAllowed() {
  const auto high = PriorityHold::Request(Priority::kHigh).value;
  auto realtime = PriorityHold::Request(Priority::kRealtime).value;
  own.refused = Priority::kHigh;
  realtime.reset();
  EXPECT(own.priority == Priority::kNormal);
  own.refused = Priority::kNormal;
}

// The first helper is freed while the hold lasts, so any later use of it would be caught.
void RaisesHelpersAsTheyComeAndGo() {
  const auto holds = PriorityHolds::OfThisThread();
  auto first = std::make_unique<FakeThread>();
  FakeThread second;
  holds->AddHelper(*first);
  EXPECT(first->controls == 0);
  auto hold = PriorityHold::Request(Priority::kRealtime).value;
  holds->AddHelper(second);
  EXPECT(first->priority == Priority::kRealtime && second.priority == Priority::kRealtime);
  holds->RemoveHelper(*first);
  first.reset();
  hold.reset();
  EXPECT(second.priority == Priority::kNormal && second.controls == 0 && own.controls == 0);
  holds->RemoveHelper(second);
}

}  // namespace

std::unique_ptr<PriorityControl> ControlThisThread() { return own.ControlPriority(); }

}  // namespace tickwright

int main() {
  using namespace tickwright;
  KeepsTheHighestLevelThatIsHeld();
  RefusesEachLevelOnItsOwn();
  KeepsALevelWhosePrivilegeIsGoneWhenResponsiveIsAdded();
  LeavesRealtimeEvenIfHighIsNoLongerAllowed();
  RaisesHelpersAsTheyComeAndGo();
  std::puts("passed");
}
