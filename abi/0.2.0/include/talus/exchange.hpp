// The exchange in C++: an endless bed of the host's own grains, in a window that follows its moving objects.
#ifndef TALUS_EXCHANGE_HPP
#define TALUS_EXCHANGE_HPP

#include "field.hpp"
#include "sleep.hpp"

namespace talus {

/// The C options, filled with their defaults.
struct ExchangeOptions : talus_exchange_options {
    ExchangeOptions(double smallestRadius, double largestRadius) {
        check(talus_exchange_options_init(this, sizeof(talus_exchange_options)));
        smallest_radius = smallestRadius;
        largest_radius = largestRadius;
    }
};

/// How the exchange adds and removes a pool's grains; `PoolAccess` does the rest. This one calls
/// `addParticle(position, radius)`, `setParticleFixed` and `removeParticle(index)`. Specialise it for other pools.
template <class Pool>
struct ExchangeAccess {
    /// Appends the grains in order, at rest and fixed.
    static void add(Pool& pool, const talus_new_grain* grains, size_t count) {
        for (const talus_new_grain* grain = grains; grain != grains + count; ++grain) {
            std::decay_t<decltype(pool.getPositions()[0])> position{};
            for (size_t axis = 0; axis < 3; ++axis) position[axis] = grain->position[axis];
            pool.addParticle(position, grain->radius);
            pool.setParticleFixed(PoolAccess<Pool>::count(pool) - 1, true);
        }
    }

    /// Removes the grains in turn, each time moving the last grain into the gap. The indices descend.
    static void remove(Pool& pool, const uint32_t* indices, size_t count) {
        for (size_t k = 0; k < count; ++k) pool.removeParticle(indices[k]);
    }
};

/// A base for the `ExchangeAccess` of a pool that has batched methods of its own, as the engine adapters do.
template <class Pool>
struct BatchedExchangeAccess {
    static void add(Pool& pool, const talus_new_grain* grains, size_t count) { pool.add(grains, count); }
    static void remove(Pool& pool, const uint32_t* indices, size_t count) { pool.remove(indices, count); }
};

/// Turns a field's soil into a pool's grains round moving objects, and back behind them. It has its own sleep
/// controller, whose up axis is the field's. The pool starts empty, and only the exchange adds or removes its grains.
///
/// Bad values throw `std::invalid_argument`, calls out of turn `std::logic_error`, and a full pool
/// `std::length_error`; what the pool throws passes on. None of them loses soil.
/// The field must outlive the exchange. Call `release` first, or the field keeps its window.
class Exchange {
public:
    enum class GrainState : uint8_t { AWAKE = TALUS_STATE_AWAKE, ASLEEP = TALUS_STATE_ASLEEP, RIM = TALUS_STATE_RIM };

    Exchange(Field& field, const talus_exchange_options& options, const SleepOptions& sleep = SleepOptions::accurate())
        : field_(field.get()) {
        const talus_sleep_options c = sleep.toC();
        talus_exchange* made = nullptr;
        check(talus_exchange_create(field_, &options, &c, &made));
        handle_.reset(made);
    }

    /// Call it before every step, with any range of `WakeSphere` or `WakeVolume`. `dt` is the seconds until the next.
    template <class Pool, class Sources = std::initializer_list<WakeVolume>>
    void update(Pool& pool, const Sources& sources, double dt) {
        std::vector<talus_wake_volume> volumes;
        for (const auto& source : sources) volumes.push_back(WakeVolume(source));
        call(pool, [&](auto c) { return talus_exchange_update(handle(), field_, c, volumes.data(), volumes.size(), dt); });
    }

    /// Turns every grain back into soil, and closes the windows. A later update opens new ones.
    template <class Pool>
    void release(Pool& pool) {
        call(pool, [&](auto c) { return talus_exchange_release(handle(), field_, c); });
    }

    talus_exchange_stats stats() const { return get(talus_exchange_get_stats); }
    talus_sleep_stats sleepStats() const { return get(talus_exchange_get_sleep_stats); }
    /// With the values that were chosen for those left at 0.
    talus_exchange_options options() const { return get(talus_exchange_get_options); }
    SleepOptions sleepOptions() const { return SleepOptions::fromC(get(talus_exchange_get_sleep_options)); }

    /// What each grain of the pool is.
    std::vector<GrainState> grainStates() const {
        std::vector<GrainState> states;
        for (uint8_t state : fetch(talus_exchange_list_states)) states.push_back(GrainState(state));
        return states;
    }

    /// The exchange as bytes. Save the field and the pool at the same moment.
    std::vector<uint8_t> save() const { return fetch(talus_exchange_save); }

    /// An exchange that continues as the saved one would, over the restored field. `attach` it to the restored pool.
    static Exchange restore(Field& field, const std::vector<uint8_t>& bytes) {
        talus_exchange* made = nullptr;
        check(talus_exchange_restore(bytes.data(), bytes.size(), &made));
        return Exchange(field, *made);
    }

    /// Moves the exchange to a copy of its pool, and fixes the sleepers and the rim there.
    template <class Pool>
    void attach(Pool& pool) {
        call(pool, [&](auto c) { return talus_exchange_attach(handle(), c); });
    }

    talus_exchange* handle() const { return handle_.get(); }

private:
    struct Destroy {
        void operator()(talus_exchange* exchange) const { talus_exchange_destroy(exchange); }
    };

    template <class Pool>
    struct Context {
        Pool& pool;
        detail::CaughtException caught;

        /// Runs a change of the pool's count, and says how far it got.
        template <class Change>
        int32_t resize(size_t* done, Change change) {
            const size_t before = PoolAccess<Pool>::count(pool);
            const int32_t status = caught.run(change);
            const size_t after = PoolAccess<Pool>::count(pool);
            *done = std::max(before, after) - std::min(before, after);
            return status;
        }
    };

    Exchange(Field& field, talus_exchange& made) : field_(field.get()), handle_(&made) {}

    template <class Pool, class Function>
    static void call(Pool& pool, Function function) {
        Context<Pool> context{pool, {}};
        talus_exchange_pool c;
        check(talus_exchange_pool_init(&c, sizeof c));
        c.count = uint32_t(std::min<size_t>(PoolAccess<Pool>::count(pool), UINT32_MAX));
        c.id = reinterpret_cast<uintptr_t>(std::addressof(pool));
        c.context = &context;
        c.read = [](void* opaque, const uint32_t* indices, size_t count, talus_grain* grains) {
            auto& host = *static_cast<Context<Pool>*>(opaque);
            return host.caught.run([&] { PoolAccess<Pool>::read(host.pool, indices, count, grains); });
        };
        c.set_fixed = [](void* opaque, const uint32_t* indices, size_t count, uint32_t fixed) {
            auto& host = *static_cast<Context<Pool>*>(opaque);
            return host.caught.run([&] { PoolAccess<Pool>::setFixed(host.pool, indices, count, fixed != 0); });
        };
        c.add = [](void* opaque, const talus_new_grain* grains, size_t count, size_t* done) {
            auto& host = *static_cast<Context<Pool>*>(opaque);
            return host.resize(done, [&] { ExchangeAccess<Pool>::add(host.pool, grains, count); });
        };
        c.remove = [](void* opaque, const uint32_t* indices, size_t count, size_t* done) {
            auto& host = *static_cast<Context<Pool>*>(opaque);
            return host.resize(done, [&] { ExchangeAccess<Pool>::remove(host.pool, indices, count); });
        };
        context.caught.finish(function(&c));
    }

    template <class Struct>
    Struct get(talus_status (*function)(const talus_exchange*, Struct*)) const {
        return detail::filledBy<Struct>([&](auto out) { return function(handle(), out); });
    }

    std::vector<uint8_t> fetch(talus_status (*function)(const talus_exchange*, uint8_t*, size_t, size_t*)) const {
        return detail::listedBy<uint8_t>([&](auto... out) { return function(handle(), out...); });
    }

    talus_field* field_;
    std::unique_ptr<talus_exchange, Destroy> handle_;
};

}  // namespace talus

#endif
