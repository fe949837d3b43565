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

namespace detail {

/// Becomes a double and nothing else, so that a third parameter that is a flag or an index is not taken for a mass.
struct Kilograms {
    double value;
    template <class T, class = std::enable_if_t<std::is_same_v<T, double>>>
    operator T() const { return value; }
};

template <class Pool>
using PositionOf = std::decay_t<decltype(std::declval<Pool&>().getPositions()[0])>;

template <class Pool, class = void>
constexpr bool takesMass = false;
template <class Pool>
constexpr bool takesMass<Pool, std::void_t<decltype(std::declval<Pool&>().addParticle(
                                   std::declval<PositionOf<Pool>&>(), 0.0, Kilograms{}))>> = true;

template <class Access, class = void>
constexpr double ownDensity = 0;
template <class Access>
constexpr double ownDensity<Access, std::void_t<decltype(Access::OWN_DENSITY)>> = Access::OWN_DENSITY;

}  // namespace detail

/// How the exchange adds and removes a pool's grains; `PoolAccess` does the rest. This one calls
/// `addParticle(position, radius, double mass)`, or else `addParticle(position, radius)`, and `setParticleFixed` and
/// `removeParticle(index)`. Specialise it for other pools.
template <class Pool>
struct ExchangeAccess {
    /// The `own_density` of `talus_exchange_pool`: RaiSim's default, if the pool takes no masses. A specialisation that
    /// passes them on leaves it out.
    static constexpr double OWN_DENSITY = detail::takesMass<Pool> ? 0 : 1600;

    /// Appends the grains in order, at rest and fixed.
    static void add(Pool& pool, const talus_new_grain* grains, size_t count) {
        for (const talus_new_grain* grain = grains; grain != grains + count; ++grain) {
            detail::PositionOf<Pool> position{};
            for (size_t axis = 0; axis < 3; ++axis) position[axis] = grain->position[axis];
            if constexpr (detail::takesMass<Pool>) {
                pool.addParticle(position, grain->radius, detail::Kilograms{grain->mass});
            } else {
                pool.addParticle(position, grain->radius);
            }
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
/// controller, whose up axis is the field's. Grains that the pool starts with stay the host's own. While the exchange
/// has grains, only it adds or removes any.
///
/// Bad values throw `std::invalid_argument`, calls out of turn `std::logic_error`, and a full pool
/// `std::length_error`; what the pool throws passes on. None of them loses soil.
/// Destroying it closes the field's windows with no soil lost, but leaves its grains in the pool: `release` removes
/// them.
class Exchange {
public:
    enum class GrainState : uint8_t {
        AWAKE = TALUS_STATE_AWAKE,
        ASLEEP = TALUS_STATE_ASLEEP,
        RIM = TALUS_STATE_RIM,
        HOST = TALUS_STATE_HOST,
    };

    Exchange(Field& field, const talus_exchange_options& options, const SleepOptions& sleep = SleepOptions::accurate())
        : field_(field.field_) {
        const talus_sleep_options c = sleep.toC();
        talus_exchange* made = nullptr;
        check(talus_exchange_create(field.get(), &options, &c, &made));
        handle_.reset(made);
    }

    /// Call it before every step, with any range of `WakeSphere` or `WakeVolume`. `dt` is the seconds until the next.
    template <class Pool, class Sources = std::initializer_list<WakeVolume>>
    void update(Pool& pool, const Sources& sources, double dt) {
        std::vector<talus_wake_volume> volumes;
        for (const auto& source : sources) volumes.push_back(WakeVolume(source));
        const auto field = liveField();
        call(pool, [&](auto c) {
            return talus_exchange_update(handle(), field.get(), c, volumes.data(), volumes.size(), dt);
        });
    }

    /// Turns every grain back into soil, and closes the windows. A later update opens new ones.
    template <class Pool>
    void release(Pool& pool) {
        const auto field = liveField();
        call(pool, [&](auto c) { return talus_exchange_release(handle(), field.get(), c); });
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
        Exchange exchange(field, *made);
        check(talus_exchange_claim(made, field.get()));
        return exchange;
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
            *done = (std::max)(before, after) - (std::min)(before, after);
            return status;
        }
    };

    Exchange(Field& field, talus_exchange& made) : field_(field.field_), handle_(&made) {}

    std::shared_ptr<talus_field> liveField() const {
        if (auto field = field_.lock()) return field;
        throw std::logic_error("the exchange's field has been destroyed or assigned to: to go on with another, use "
                               "Exchange::restore(field, exchange.save())");
    }

    template <class Pool, class Function>
    static void call(Pool& pool, Function function) {
        Context<Pool> context{pool, {}};
        talus_exchange_pool c;
        check(talus_exchange_pool_init(&c, sizeof c));
        c.count = uint32_t(std::min<size_t>(PoolAccess<Pool>::count(pool), UINT32_MAX));
        c.id = reinterpret_cast<uintptr_t>(std::addressof(pool));
        c.context = &context;
        c.own_density = detail::ownDensity<ExchangeAccess<Pool>>;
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

    std::weak_ptr<talus_field> field_;
    std::unique_ptr<talus_exchange, Destroy> handle_;
};

}  // namespace talus

#endif
