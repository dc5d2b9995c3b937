#include "reader.h"

#include <atomic>
#include <utility>

#include "../cpu/counter.h"

namespace tickwright {
namespace {

// The first extrapolating reader in the process, which is nearly always the main thread's default
// clock, is found here. That spares it the call that every other one makes to find its data.
std::atomic<const Reader*>& Favourite() {
  static std::atomic<const Reader*> favourite{nullptr};
  return favourite;
}

using Method = void (Reader::*)() const;

template <Method kMethod>
napi_value OnFavourite(napi_env /*env*/, napi_callback_info /*call*/) {
  (Favourite().load(std::memory_order_relaxed)->*kMethod)();
  return nullptr;
}

template <Method kMethod>
napi_value OnData(napi_env env, napi_callback_info call) {
  void* data = nullptr;
  napi_get_cb_info(env, call, nullptr, nullptr, nullptr, &data);
  (static_cast<const Reader*>(data)->*kMethod)();
  return nullptr;
}

}  // namespace

Reader::Reader(std::shared_ptr<Source> source, Slot* slot)
    : source_(std::move(source)), stretch_(source_->stretch()), slot_(slot) {}

Reader::~Reader() {
  const Reader* self = this;
  Favourite().compare_exchange_strong(self, nullptr);
}

ReadCallbacks Reader::ChooseCallbacks() {
  constexpr napi_callback kRaw = OnData<&Reader::ReadRaw>;
  if (stretch_ == nullptr) {
    return {OnData<&Reader::ReadMilliseconds>, OnData<&Reader::ReadTicks>, kRaw};
  }
  const Reader* none = nullptr;
  if (Favourite().compare_exchange_strong(none, this)) {
    return {OnFavourite<&Reader::ExtrapolateMilliseconds>, OnFavourite<&Reader::ExtrapolateTicks>,
            kRaw};
  }
  return {OnData<&Reader::ExtrapolateMilliseconds>, OnData<&Reader::ExtrapolateTicks>, kRaw};
}

void Reader::ReadMilliseconds() const {
  slot_->milliseconds = static_cast<double>(Shifted(source_->Nanoseconds())) / 1e6;
}

void Reader::ReadTicks() const { slot_->count = Shifted(source_->Nanoseconds()); }

void Reader::ReadRaw() const { slot_->count = source_->Raw(); }

// A division would be a tenth of the whole read. The product can differ from GameTime's quotient in
// its last bit, which disorders nothing since no two extrapolated readings are equal.
void Reader::ExtrapolateMilliseconds() const {
  slot_->milliseconds = static_cast<double>(Extrapolate()) * 1e-6;
}

void Reader::ExtrapolateTicks() const { slot_->count = Extrapolate(); }

// Spares the virtual call while the stretch lasts.
inline int64_t Reader::Extrapolate() const {
  Extrapolation& stretch = *stretch_;
  return Shifted(stretch.Reach(cpu::Count()) ? stretch.latest_ns() : source_->Nanoseconds());
}

inline int64_t Reader::Shifted(int64_t time_ns) const {
  return static_cast<int64_t>(static_cast<uint64_t>(time_ns) + slot_->offset_ticks);
}

}  // namespace tickwright
