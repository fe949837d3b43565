// A ball drops into the shallow pool.
#include "../common/drop.hpp"

#include "tool.hpp"

static Figures drop(const Bed& bed, int seed, const Mode& mode) {
    const auto world = World::settled(bed, seed);
    Tool ball(*world, Tool::BALL, {BALL_RADIUS, BALL_RADIUS, BALL_RADIUS},
              Vec3::from(ballStart(bed, world->spheres())));
    ball.velocity = {0, 0, -BALL_SPEED};
    ball.drive = [&] {
        ball.velocity += (ball.force / BALL_MASS - Vec3{0, 0, GRAVITY}) * TIME_STEP;
        ball.spin += ball.torque * (TIME_STEP / (0.4 * BALL_MASS * BALL_RADIUS * BALL_RADIUS));
    };
    const Stopwatch watch;
    SleepRound sleep(ball, *world, mode);
    world->run(DROP_SECONDS);
    return dropFigures(watch.seconds(), sleep.stats(), talus::Xyz(ball.center));
}

int main(int count, char** words) {
    return lammpsMain(count, words, "default", [](Study& study) {
        study.run([&](int seed, const Mode& mode) { return drop(dropBed(study), seed, mode); }, summariseDrop);
    });
}
