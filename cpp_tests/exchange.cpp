// The exchange through talus.hpp with a pool that has RaiSim's method names, and the refusals of its C functions.
#include "check.hpp"
#include "sleep_pool.hpp"

namespace {

struct GrowingPool : TestPool {
    GrowingPool() : TestPool(0) {}

    void addParticle(const Vec<3>& position, double radius, double mass) {
        onChange();
        add(position);
        radii.back() = radius, massAdded += mass;
    }
    void removeParticle(size_t index) { onChange(), remove(index); }

    std::function<void()> onChange = [] {};
    double massAdded = 0;
};

/// As RaiSim's, it starts with a grain and has one density. Its third parameter is no mass.
struct OneDensityPool : TestPool {
    OneDensityPool() : TestPool(1) {}

    void addParticle(const Vec<3>& position, double radius, bool isFixed = false) {
        add(position);
        radii.back() = radius, fixed.back() = isFixed;
    }
    void removeParticle(size_t index) { remove(index); }
};

const std::array<talus::WakeSphere, 1> BALL{{{{2, 2, 0.1}, 0.1}}};

bool isWhole(const talus::Field& field) {
    const std::vector<double> heights = field.heights();
    const auto isHole = [](double height) { return std::isnan(height); };
    return field.totals().mass == 0 && std::none_of(heights.begin(), heights.end(), isHole);
}

struct Site {
    explicit Site(uint32_t maxGrains = 50000) : exchange(field, optionsWith(maxGrains)) {}

    static talus::ExchangeOptions optionsWith(uint32_t maxGrains) {
        talus::ExchangeOptions options(0.018, 0.022);
        options.margin = options.depth = 0.1;
        options.max_grains = maxGrains;
        return options;
    }

    void moveTo(double x) { exchange.update(pool, {talus::WakeVolume::sphere({x, 2, 0.1}, 0.1)}, 0.01); }

    int64_t drift() const {
        const talus_exchange_stats stats = exchange.stats();
        const double density = exchange.options().density;
        int64_t mass = field.totals().mass + stats.remainder;
        for (double r : pool.radii) mass += std::llround(4.18879020478639 * r * r * r * density / stats.mass_unit);
        return mass;
    }

    talus::Field field{talus::FieldOptions(101, 101, 0.04)};
    GrowingPool pool;
    talus::Exchange exchange;
};

}  // namespace

TEST(the_defaults_need_only_the_radii) {
    talus::Field field(talus::FieldOptions(501, 501, 0.04));
    GrowingPool pool;
    talus::Exchange exchange(field, talus::ExchangeOptions(0.018, 0.022));
    for (double x = 1; x < 2; x += 0.1) {
        exchange.update(pool, {talus::WakeVolume::sphere({x, 2, 0.1}, 0.1).moving({1, 0, 0})}, 0.1);
        // Your engine's step.
    }
    exchange.release(pool);
    CHECK(exchange.stats().grains_added > 10000 && field.totals().mass == 0);
    CHECK_NEAR(exchange.stats().bulk_density, 1600, 16);
}

TEST(a_window_follows_a_ball_and_leaves_the_ground_as_it_was) {
    Site site;
    for (double x = 1; x < 3; x += 0.1) site.moveTo(x);
    const talus_exchange_stats stats = site.exchange.stats();
    CHECK(site.drift() == 0 && stats.grain_count == site.pool.radii.size() && stats.grains_removed > 0);
    CHECK(stats.awake_count > 0 && site.pool.fixedCount() == stats.sleeping_count + stats.rim_count);
    CHECK(site.exchange.sleepStats().awake_count == stats.awake_count && site.exchange.sleepOptions().wakeUpward);
    const auto states = site.exchange.grainStates();
    CHECK(std::count(states.begin(), states.end(), talus::Exchange::GrainState::RIM) == int(stats.rim_count));
    site.exchange.release(site.pool);
    CHECK(site.pool.radii.empty() && site.field.heights() == std::vector<double>(101 * 101));
}

TEST(an_export_shows_the_window_as_asked) {
    Site site;
    site.moveTo(2);
    const auto middle = [&](uint32_t window) {
        talus::Format format;
        format.window = window;
        double height = 1;
        const talus_rect patch{50, 50, 1, 1};
        const talus_buffer samples = talus::buffer(&height, 1);
        talus::check(talus_field_export_patch(site.field.get(), &patch, &format, &samples, nullptr));
        return height;
    };
    CHECK(std::isnan(middle(TALUS_WINDOW_HOLE)) && middle(TALUS_WINDOW_FLOOR) < -0.1 &&
          middle(TALUS_WINDOW_FILLED) == 0);
    CHECK_THROWS(std::invalid_argument, middle(3));
}

TEST(a_pool_that_throws_halfway_or_is_full_loses_no_soil) {
    Site site(4000);
    for (double x : {1.0, 2.0, 3.0}) {
        site.pool.onChange = [calls = 0]() mutable {
            if (++calls > 100) throw std::range_error("the engine's own");
        };
        CHECK_THROWS(std::range_error, site.moveTo(x));
        CHECK(site.drift() == 0);
        site.pool.onChange = [] {};
        site.moveTo(x);
        CHECK(site.drift() == 0 && site.exchange.stats().awake_count > 0);
    }
    CHECK_THROWS(std::length_error, site.exchange.update(site.pool, {talus::WakeVolume::sphere({2, 2, 1}, 1)}, 0));
    CHECK(site.drift() == 0);
}

TEST(a_callback_finds_the_field_and_the_exchange_busy) {
    Site site;
    site.pool.onChange = [&] { site.field.totals(); };
    CHECK_THROWS(std::logic_error, site.moveTo(2));
    site.pool.onChange = [&] { site.exchange.stats(); };
    CHECK_THROWS(std::logic_error, site.moveTo(2));
}

TEST(a_restored_exchange_carries_on) {
    Site site;
    site.moveTo(1);
    talus::Field field = talus::Field::restore(site.field.save());
    talus::Exchange exchange = talus::Exchange::restore(field, site.exchange.save());
    GrowingPool pool = site.pool;
    CHECK_THROWS(std::logic_error, exchange.release(pool));
    exchange.attach(pool);
    site.moveTo(1.3);
    exchange.update(pool, std::array{talus::WakeSphere{{1.3, 2, 0.1}, 0.1}}, 0.01);
    CHECK(pool.radii == site.pool.radii && pool.fixed == site.pool.fixed && field.save() == site.field.save());
}

TEST(a_pool_is_given_the_mass_that_the_exchange_books) {
    Site site;
    site.moveTo(2);
    const talus_exchange_stats stats = site.exchange.stats();
    CHECK_NEAR(site.pool.massAdded / (double(stats.grain_mass) * stats.mass_unit), 1, 1e-4);
}

TEST(a_pool_of_one_density_is_booked_at_that_or_refused_and_keeps_its_own_grain) {
    OneDensityPool pool;
    talus::ExchangeOptions options = Site::optionsWith(50000);
    talus::Field sand(talus::FieldOptions(101, 101, 0.04), {talus::material(TALUS_PRESET_DRY_SAND)});
    CHECK_THROWS(std::invalid_argument, talus::Exchange(sand, options).update(pool, BALL, 0));
    talus::Field plain(talus::FieldOptions(101, 101, 0.04));
    for (talus::Field* field : {&plain, &sand}) {
        options.density = field == &sand ? 2500 : 0;
        talus::Exchange exchange(*field, options);
        exchange.update(pool, BALL, 0);
        CHECK(exchange.options().density == (field == &sand ? 2500 : 1600));
        CHECK(exchange.stats().host_count == 1 && exchange.grainStates()[0] == talus::Exchange::GrainState::HOST);
        exchange.release(pool);
        CHECK(isWhole(*field) && pool.radii == std::vector{0.5} && !pool.fixed[0]);
    }
}

TEST(a_field_is_whole_once_its_exchange_is_destroyed_and_a_copy_can_close_its_windows) {
    Site site;
    site.moveTo(2);
    for (size_t k = 0; k < site.pool.radii.size(); k += 5) site.pool.positions[k][0] += site.pool.fixed[k] ? 0 : 1.5;
    site.moveTo(2);
    talus::Field clone = site.field.clone(), restored = talus::Field::restore(site.field.save());
    talus::Exchange::restore(restored, site.exchange.save());
    CHECK(site.exchange.stats().grains_thrown > 0 && isWhole(restored) && !isWhole(clone) && !isWhole(site.field));
    { const talus::Exchange gone = std::move(site.exchange); }
    clone.closeWindows();
    CHECK(isWhole(site.field) && isWhole(clone));
}

TEST(an_exchange_whose_field_was_assigned_to_says_so_and_can_go_on_with_the_new_one) {
    Site site;
    const std::vector<uint8_t> start = site.field.save();
    site.moveTo(2);
    site.field = talus::Field::restore(start);
    CHECK_THROWS(std::logic_error, site.moveTo(2));
    site.exchange = talus::Exchange::restore(site.field, site.exchange.save());
    site.exchange.release(site.pool);
    CHECK(isWhole(site.field) && site.pool.radii.empty() && site.exchange.stats().restarts == 1);
}

TEST(the_c_functions_name_what_is_missing) {
    Site site;
    talus_exchange* made = nullptr;
    talus_exchange_options options;
    CHECK_OK(talus_exchange_options_init(&options, sizeof options));
    const auto INVALID = TALUS_ERROR_INVALID_ARGUMENT;
    CHECK_REFUSED(INVALID, "smallest_radius", talus_exchange_create(site.field.get(), &options, nullptr, &made));
    CHECK_REFUSED(INVALID, "field", talus_exchange_create(nullptr, &options, nullptr, &made));
    talus_exchange_pool pool;
    CHECK_OK(talus_exchange_pool_init(&pool, sizeof pool));
    CHECK_REFUSED(INVALID, "pool.read", talus_exchange_release(site.exchange.handle(), site.field.get(), &pool));
    CHECK_REFUSED(INVALID, "exchange", talus_exchange_release(nullptr, site.field.get(), &pool));
    CHECK_REFUSED(INVALID, "field", talus_exchange_claim(site.exchange.handle(), nullptr));
    CHECK_REFUSED(TALUS_ERROR_BAD_SNAPSHOT, "truncated", talus_exchange_restore(nullptr, 0, &made));
    CHECK(made == nullptr);
}
