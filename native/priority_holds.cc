#include "priority_holds.h"

#include <algorithm>

namespace tickwright {
namespace {

// A plain pointer, because a thread-local destructor could run after the addon has been unloaded.
thread_local PriorityHolds* of_this_thread = nullptr;

void SetOrRestore(PriorityControl& control, Priority priority) {
  // Better too low than left real-time, if a privilege has been dropped since the level was
  // granted.
  if (!control.Set(priority).empty()) control.Set(Priority::kNormal);
}

}  // namespace

std::shared_ptr<PriorityHolds> PriorityHolds::OfThisThread() {
  if (of_this_thread != nullptr) return of_this_thread->shared_from_this();
  auto holds = std::make_shared<PriorityHolds>();
  of_this_thread = holds.get();
  return holds;
}

PriorityHolds::~PriorityHolds() {
  if (of_this_thread == this) of_this_thread = nullptr;
}

std::string PriorityHolds::Acquire(Priority priority) {
  // A level is tried even under a higher hold, which may end first, since each has its own
  // privilege. kResponsive has none, and trying it would give up a level that may not come back.
  const bool covered = priority == Priority::kResponsive ? !held_.empty() : IsHeld(priority);
  if (!covered) {
    if (!control_) control_ = ControlThisThread();
    std::string refusal = control_->Set(priority);
    if (!refusal.empty()) {
      if (held_.empty()) control_.reset();
      return refusal;
    }
  }
  held_.insert(priority);
  if (!covered) Apply();
  return "";
}

void PriorityHolds::Release(Priority priority) {
  held_.erase(held_.find(priority));
  if (priority > Highest()) Apply();
}

void PriorityHolds::AddHelper(Thread& helper) {
  helpers_.push_back({&helper, nullptr});
  if (Highest() != Priority::kNormal) ApplyTo(helpers_.back());
}

void PriorityHolds::RemoveHelper(const Thread& helper) {
  helpers_.erase(std::find_if(helpers_.begin(), helpers_.end(),
                              [&helper](const Helper& each) { return each.thread == &helper; }));
}

Priority PriorityHolds::Highest() const {
  return held_.empty() ? Priority::kNormal : *held_.rbegin();
}

void PriorityHolds::Apply() {
  for (Helper& helper : helpers_) ApplyTo(helper);
  SetOrRestore(*control_, Highest());
  if (Highest() == Priority::kNormal) control_.reset();
}

void PriorityHolds::ApplyTo(Helper& helper) const {
  if (!helper.control) helper.control = helper.thread->ControlPriority();
  SetOrRestore(*helper.control, Highest());
  if (Highest() == Priority::kNormal) helper.control.reset();
}

Outcome<PriorityHold> PriorityHold::Request(Priority priority) {
  std::shared_ptr<PriorityHolds> holds = PriorityHolds::OfThisThread();
  std::string refusal = holds->Acquire(priority);
  if (!refusal.empty()) return {nullptr, std::move(refusal)};
  return {std::make_unique<PriorityHold>(std::move(holds), priority), ""};
}

}  // namespace tickwright
