// The calls for many bodies and many fields, on the library's threads and on a host's.
#include <talus.hpp>

#include <thread>

#include "check.hpp"

#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace {

constexpr size_t count = 5;
constexpr uint32_t side = 33;

talus_pose at(double x, double z) { return {{x, 0.8, z}, {1, 0, 0, 0}}; }

struct Sites {
    std::vector<talus::Field> fields;
    std::vector<talus_batch_body> bodies;

    Sites() {
        for (size_t index = 0; index < count; ++index) {
            auto& field = fields.emplace_back(talus::FieldOptions(side, side, 0.05));
            bodies.push_back({index, field.addBody({talus::shape::box({0.1, 0.1, 0.1})}, at(0.5, 0.1))});
            field.setForceOptions(bodies.back().body);
        }
    }

    std::vector<std::vector<uint8_t>> saved() const {
        std::vector<std::vector<uint8_t>> all;
        for (const auto& field : fields) all.push_back(field.save());
        return all;
    }
};

// Gives every field but the first new ground, and presses each box into it with its own force.
std::vector<double> episode(talus::Batch& batch) {
    std::vector<talus_pose> poses(count, at(0.6, 0.15));
    std::vector<talus_velocity> velocities(count);
    std::vector<std::optional<talus::Episode>> episodes(count);
    std::vector<talus_drive> drives(count, talus::Drive());
    for (size_t index = 0; index < count; ++index) {
        if (index > 0) episodes[index] = talus::Episode{index, {0.01 * double(index)}};
        drives[index].inertia[2] = 20, drives[index].limit[2] = 300.0 * double(index + 1),
        drives[index].command[2] = -0.2;
    }
    batch.reset(episodes, poses);
    batch.drive(drives, poses, velocities, 0.01, 80);
    const talus::Readings found = batch.read({3, 2, 0.4, 0, 0});
    for (size_t index = 0; index < count; ++index) {
        CHECK_NEAR(found.forces[index].total.force[2], drives[index].limit[2], 10);
        CHECK_NEAR(found.heights[6 * index] + poses[index].position[2], 0.01 * double(index), 1e-3);
    }
    for (talus_pose& pose : poses) pose.position[0] += 0.1;
    CHECK(batch.step(0.01, {poses, {}, {}}).back().substeps > 1);
    return batch.read({9, 9, 0.05, 0, 0}).heights;
}

}  // namespace

TEST(any_threads_give_the_same_bits) {
    Sites alone;
    talus::Batch one(alone.fields, alone.bodies, 1);
    const auto expected = episode(one);
    int loans = 0;
    const talus::Batch::Lend lenders[] = {
        [&](const auto& task, size_t) {
            ++loans;
            std::thread first(task), second(task);
            first.join(), second.join();
        },
        [](const auto&, size_t) {},
    };
    const auto matches = [&](auto threads) {
        Sites sites;
        talus::Batch batch(sites.fields, sites.bodies, threads);
        return episode(batch) == expected && sites.saved() == alone.saved();
    };
    CHECK(matches(3u) && matches(lenders[0]) && matches(lenders[1]));
    CHECK(loans > 0);
}

TEST(a_reset_with_no_seed_keeps_the_fields_own) {
    Sites sites;
    std::vector<std::optional<talus::Episode>> episodes(count, talus::Episode{{}, {0.1}});
    for (size_t index = 0; index < count; ++index) sites.fields[index].reset(10 + index);
    episodes[1]->seed = 0;
    talus::Batch(sites.fields, sites.bodies, 1).reset(episodes);
    talus::resetTo(sites.fields[2], {});
    for (size_t index = 0; index < count; ++index) {
        CHECK(sites.fields[index].options().seed == (index == 1 ? 0 : 10 + index));
    }
}

TEST(what_a_lender_throws_is_thrown_again) {
    Sites sites;
    const auto before = sites.saved();
    talus::Batch batch(sites.fields, sites.bodies, [](const auto&, size_t) { throw std::range_error("no threads"); });
    CHECK_THROWS(std::range_error, batch.step(0.01));
    CHECK(sites.saved() == before);
}

TEST(a_bad_row_is_named_and_changes_nothing) {
    Sites sites;
    const auto before = sites.saved();
    const auto refused = [&](const char* words, std::vector<talus_batch_body> bodies, std::vector<talus_pose> poses) {
        CHECK_THROWS(std::invalid_argument, talus::Batch(sites.fields, bodies, 2).step(0.01, {poses, {}, {}}));
        CHECK(std::strstr(talus_last_error(), words) && sites.saved() == before);
    };
    refused("in row 1, field is 5", {sites.bodies[0], {5, sites.bodies[0].body}}, {at(0.5, 0), at(0.5, 0)});
    refused("in row 1, body 77", {sites.bodies[0], {1, 77}}, {at(0.5, 0), at(0.5, 0)});
    refused("in row 1, pose", {sites.bodies[0], sites.bodies[1]}, {at(0.5, 0), at(NAN, 0)});
    CHECK_THROWS(std::invalid_argument, talus::Batch(sites.fields, sites.bodies, 2).step(0.01, {{at(0, 0)}, {}, {}}));
    CHECK_THROWS(std::invalid_argument, talus::resetTo(sites.fields[0], {1, {0.1, 0.2}}));
    CHECK(sites.saved() == before);
}

TEST(one_call_sets_and_reads_the_bodies_of_a_field) {
    Sites together, apart;
    const talus_body body = together.bodies[0].body;
    talus::setBodies(together.fields[0], {body}, {{at(0.5, 0.1)}, {{{0, 0, -1}, {}, {}}}, {talus::Dynamics()}});
    apart.fields[0].setVelocity(body, {0, 0, -1});
    apart.fields[0].setDynamics(body, talus::Dynamics());
    together.fields[0].step(0.01), apart.fields[0].step(0.01);
    const talus::Readings found = talus::readBodies(together.fields[0], {body, body});
    CHECK(together.saved() == apart.saved() && found.forces[1].total.force[2] > 0);
    CHECK(found.forces[1].total.force[2] == apart.fields[0].forces(body).total.force[2] &&
          found.loads[1].center[0] == 0.5);
}

TEST(a_batch_is_busy_inside_the_callback_of_one_of_its_fields) {
    Sites sites;
    talus::Batch batch(sites.fields, sites.bodies, 3);
    const auto inside = [](void* context, uint64_t, uint64_t) {
        CHECK_THROWS(std::logic_error, static_cast<talus::Batch*>(context)->reset({count, talus::Episode()}));
        return 0;
    };
    CHECK_OK(talus_field_settle(sites.fields[3].get(), inside, &batch, nullptr));
}

#ifdef __linux__
TEST(the_child_of_a_fork_uses_and_frees_its_copy) {
    Sites sites;
    std::optional<talus::Batch> batch(std::in_place, sites.fields, sites.bodies, 3);
    batch->step(0.01);
    const pid_t child = fork();
    if (child == 0) {
        episode(*batch);
        batch.reset();
        // Leaving by `exec` keeps a leak checker from counting the parent's threads against the child.
        execlp(harness::failures == 0 ? "true" : "false", "child", nullptr);
        _exit(1);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
#endif
