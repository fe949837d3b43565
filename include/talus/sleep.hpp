// The sleep controller in C++.
#ifndef TALUS_SLEEP_HPP
#define TALUS_SLEEP_HPP

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <vector>

#include "sleep_options.hpp"

namespace talus {

/// How the controller reaches a pool. This one calls RaiSim's `GranularSystem` methods; specialise it for other pools.
template <class Pool>
struct PoolAccess {
    static size_t count(Pool& pool) { return size_t(pool.getNumParticles()); }

    static void read(Pool& pool, const uint32_t* indices, size_t count, talus_grain* grains) {
        const auto& positions = pool.getPositions();
        const auto& velocities = pool.getVelocities();
        const auto& spins = pool.getAngularVelocities();
        const auto& radii = pool.getRadii();
        const auto& fixed = pool.getFixedParticleFlags();
        for (size_t k = 0; k < count; ++k) {
            const size_t index = indices[k];
            Xyz(positions[index]).copyTo(grains[k].position);
            Xyz(velocities[index]).copyTo(grains[k].velocity);
            Xyz(spins[index]).copyTo(grains[k].angular_velocity);
            grains[k].radius = radii[index];
            grains[k].fixed = fixed[index] ? 1 : 0;
        }
    }

    static void setFixed(Pool& pool, const uint32_t* indices, size_t count, bool fixed) {
        for (size_t k = 0; k < count; ++k) pool.setParticleFixed(indices[k], fixed);
    }
};

/// A base for the `PoolAccess` of a pool that has batched methods of its own, as the engine adapters do.
template <class Pool>
struct BatchedPoolAccess {
    static size_t count(Pool& pool) { return pool.size(); }
    static void read(Pool& pool, const uint32_t* indices, size_t count, talus_grain* grains) {
        pool.read(indices, count, grains);
    }
    static void setFixed(Pool& pool, const uint32_t* indices, size_t count, bool fixed) {
        pool.setFixed(indices, count, fixed);
    }
};

namespace detail {

/// What a pool's `getGravity()` gives, or zeros if it has no such method.
template <class Pool>
auto gravityOf(Pool& pool, int) -> decltype(Xyz(pool.getGravity())) {
    return pool.getGravity();
}

template <class Pool>
Xyz gravityOf(Pool&, long) {
    return {};
}

}  // namespace detail

/// Freezes the quiet grains of one pool, and wakes those that moving objects disturb.
///
/// Bad values throw `std::invalid_argument`, calls out of turn `std::logic_error`; what the pool throws passes on.
/// Destroying an armed controller leaves its sleepers fixed, since the pool may be gone.
class GranularPoolSleepController {
public:
    using Policy = SleepPolicy;
    using Options = SleepOptions;
    using WakeSphere = talus::WakeSphere;
    using WakeVolume = talus::WakeVolume;

    enum class Removal : uint32_t {
        SWAP_WITH_LAST = TALUS_REMOVAL_SWAP_WITH_LAST,
        KEEP_ORDER = TALUS_REMOVAL_KEEP_ORDER,
    };

    GranularPoolSleepController() : GranularPoolSleepController(Options{}) {}

    explicit GranularPoolSleepController(const Options& options) {
        const talus_sleep_options c = options.toC();
        talus_sleep* made = nullptr;
        check(talus_sleep_create(&c, &made));
        handle_.reset(made);
    }

    /// Freezes the grains that are quiet now. The pool must keep its address until `release`.
    template <class Pool>
    void arm(Pool& pool) {
        call(pool, talus_sleep_arm);
    }

    /// Call it before every step, with any range of `WakeSphere` or `WakeVolume`. Volumes and fast grains are swept
    /// over `dt`, the seconds until the next update.
    template <class Pool, class Sources = std::initializer_list<WakeVolume>>
    void update(Pool& pool, const Sources& sources, double dt = 0.0) {
        // The buffer is the call's own, since another thread or a callback may be in here too.
        std::array<talus_wake_volume, 16> few;
        const auto count = size_t(std::distance(std::begin(sources), std::end(sources)));
        std::vector<talus_wake_volume> many(count > few.size() ? count : 0);
        talus_wake_volume* volumes = many.empty() ? few.data() : many.data();
        std::transform(std::begin(sources), std::end(sources), volumes,
                       [](const WakeVolume& volume) { return volume; });
        call(pool, talus_sleep_update, count ? volumes : nullptr, count, dt);
    }

    /// Wakes every sleeper and detaches. It does nothing when not armed.
    template <class Pool>
    void release(Pool& pool) {
        call(pool, talus_sleep_release);
    }

    /// Forgets the pool without touching it. Its sleepers stay fixed, so take `sleepingGrains` first.
    void detach() { check(talus_sleep_detach(handle())); }

    /// Announces that `count` grains have been appended to the pool.
    template <class Pool>
    void grainsAdded(Pool& pool, size_t count) {
        call(pool, talus_sleep_grains_added, count);
    }

    /// Announces that grains have been removed from the pool, by default one after another as RaiSim does it.
    void grainsRemoved(const std::vector<uint32_t>& indices, Removal removal = Removal::SWAP_WITH_LAST) {
        check(talus_sleep_grains_removed(handle(), indices.data(), indices.size(), uint32_t(removal)));
    }

    /// The fixed grains that are only asleep, ascending. A true checkpoint saves these as dynamic.
    std::vector<uint32_t> sleepingGrains() const { return fetch(talus_sleep_list_sleeping); }

    size_t sleepingCount() const { return stats().sleeping_count; }
    size_t wakeTransitions() const { return size_t(stats().wake_transitions); }
    bool isArmed() const { return stats().armed != 0; }

    talus_sleep_stats stats() const { return get(talus_sleep_get_stats); }
    Options options() const { return Options::fromC(get(talus_sleep_get_options)); }

    /// The controller as bytes. The host saves its own pool.
    std::vector<uint8_t> save() const { return fetch(talus_sleep_save); }

    /// A controller that continues as the saved one would. If that was armed, `attach` this one to the restored pool.
    static GranularPoolSleepController restore(const std::vector<uint8_t>& bytes) {
        talus_sleep* made = nullptr;
        check(talus_sleep_restore(bytes.data(), bytes.size(), &made));
        return GranularPoolSleepController(*made);
    }

    /// Moves an armed controller to a copy of its pool, and freezes the sleepers there.
    template <class Pool>
    void attach(Pool& pool) {
        call(pool, talus_sleep_attach);
    }

    talus_sleep* handle() const { return handle_.get(); }

private:
    struct Destroy {
        void operator()(talus_sleep* sleep) const { talus_sleep_destroy(sleep); }
    };

    explicit GranularPoolSleepController(talus_sleep& made) : handle_(&made) {}

    template <class Pool, class Function, class... Arguments>
    void call(Pool& pool, Function function, Arguments... arguments) {
        struct Context {
            Pool& pool;
            detail::CaughtException caught;
        } context{pool, {}};
        talus_pool c;
        check(talus_pool_init(&c, sizeof c));
        // A count too large for the field stays too large for the library.
        c.count = uint32_t(std::min<size_t>(PoolAccess<Pool>::count(pool), UINT32_MAX));
        c.id = reinterpret_cast<uintptr_t>(std::addressof(pool));
        c.context = &context;
        detail::gravityOf(pool, 0).copyTo(c.gravity);
        c.read = [](void* opaque, const uint32_t* indices, size_t count, talus_grain* grains) {
            auto& host = *static_cast<Context*>(opaque);
            return host.caught.run([&] { PoolAccess<Pool>::read(host.pool, indices, count, grains); });
        };
        c.set_fixed = [](void* opaque, const uint32_t* indices, size_t count, uint32_t fixed) {
            auto& host = *static_cast<Context*>(opaque);
            return host.caught.run([&] { PoolAccess<Pool>::setFixed(host.pool, indices, count, fixed != 0); });
        };
        context.caught.finish(function(handle(), &c, arguments...));
    }

    template <class Struct>
    Struct get(talus_status (*function)(const talus_sleep*, Struct*)) const {
        return detail::filledBy<Struct>([&](auto out) { return function(handle(), out); });
    }

    template <class Item>
    std::vector<Item> fetch(talus_status (*function)(const talus_sleep*, Item*, size_t, size_t*)) const {
        return detail::listedBy<Item>([&](auto... out) { return function(handle(), out...); });
    }

    std::unique_ptr<talus_sleep, Destroy> handle_;
};

}  // namespace talus

#endif
