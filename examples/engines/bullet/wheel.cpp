// A single-wheel test bed: Bullet drives a loaded wheel at each of several slips, and Talus is the only ground it has.
// It writes a plot of drawbar pull against slip to the file that is named, or to out/drawbar.svg.
#include <btBulletDynamicsCommon.h>

#include <filesystem>
#include <iostream>
#include <talus.hpp>

#include "wheel_plot.hpp"
#include "wheel_theory.hpp"

namespace {

constexpr double RADIUS = 0.35, WIDTH = 0.25, WHEEL_MASS = 30, CARRIAGE_MASS = 70, GRAVITY = 9.81;
constexpr double RIM_SPEED = 0.6, TIME_STEP = 1.0 / 500, CELL = 0.02;
// The wheel starts this far along the bed, and is measured over the last stretch, once it has settled.
constexpr double START = 0.6, MEASURED_FROM = 1.6, END = 2.8, MIDDLE = 0.6;

talus::Vector toTalus(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
btVector3 toBullet(const double* v) { return {btScalar(v[0]), btScalar(v[1]), btScalar(v[2])}; }

/// A carriage that keeps its speed and is free to sink, and a wheel on it with a motor.
struct Bed {
    explicit Bed(double speed) {
        world.setGravity({0, 0, btScalar(-GRAVITY)});
        for (btRigidBody* body : {&carriage, &wheel}) {
            body->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), btVector3(START, MIDDLE, RADIUS)));
            body->setLinearVelocity(btVector3(btScalar(speed), 0, 0));
            body->setActivationState(DISABLE_DEACTIVATION);
            world.addRigidBody(body);
        }
        carriage.setLinearFactor({0, 0, 1});
        carriage.setAngularFactor(0);
        axle.enableAngularMotor(true, btScalar(RIM_SPEED / RADIUS), btScalar(2000 * TIME_STEP));
        world.addConstraint(&axle, true);
    }

    talus_pose pose() const {
        const btQuaternion turn = wheel.getOrientation();
        return talus::pose(toTalus(wheel.getCenterOfMassPosition()), {turn.w(), turn.x(), turn.y(), turn.z()});
    }

    btCylinderShape tyre{btVector3(RADIUS, WIDTH / 2, RADIUS)};
    btEmptyShape nothing;
    const btVector3 inertia = btVector3(0.3f, 0.5f, 0.3f) * btScalar(WHEEL_MASS * RADIUS * RADIUS);
    btRigidBody wheel{WHEEL_MASS, nullptr, &tyre, inertia}, carriage{CARRIAGE_MASS, nullptr, &nothing, {1, 1, 1}};
    btHingeConstraint axle{wheel, carriage, {0, 0, 0}, {0, 0, 0}, {0, 1, 0}, {0, 1, 0}};
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

Run drive(double slip, const talus_material& soil) {
    Bed bed(RIM_SPEED * (1 - slip));
    talus::Field field(talus::FieldOptions(180, 61, CELL), {soil});
    // A Talus cylinder stands upright, and Bullet's lies along y.
    const talus_pose onItsSide = talus::pose({}, {std::sqrt(0.5), std::sqrt(0.5), 0, 0});
    talus::BodyOptions smooth;
    smooth.carries = 0;
    const talus_body wheel = field.addBody({talus::shape::cylinder(RADIUS, WIDTH / 2, onItsSide)}, bed.pose(), smooth);
    talus::ForceOptions feel(WHEEL_MASS + CARRIAGE_MASS);
    std::copy_n(toTalus(bed.inertia).begin(), 3, feel.inertia);
    // The textbook wheel grips with all of the soil's strength.
    feel.tool_friction = soil.traction_angle;
    field.setForceOptions(wheel, feel);

    const int64_t mass = field.totals().mass;
    Run run{slip, 0, 0, 0, 0, {}};
    int measured = 0;
    while (bed.wheel.getCenterOfMassPosition().x() < END) {
        field.setPose(wheel, bed.pose());
        field.setVelocity(wheel, toTalus(bed.wheel.getLinearVelocity()), toTalus(bed.wheel.getAngularVelocity()));
        field.step(TIME_STEP);
        const talus_forces forces = field.forces(wheel);
        bed.wheel.applyCentralForce(toBullet(forces.total.force));
        bed.wheel.applyTorque(toBullet(forces.total.torque));
        bed.world.stepSimulation(btScalar(TIME_STEP), 0);

        if (bed.wheel.getCenterOfMassPosition().x() > MEASURED_FROM) {
            run.pull += forces.total.force[0];
            run.sinkage += RADIUS - bed.wheel.getCenterOfMassPosition().z();
            ++measured;
        }
    }
    run.pull /= measured;
    run.sinkage /= measured;
    run.massDrift = field.totals().mass - mass;
    run.rut = field.heights({uint32_t(MEASURED_FROM / CELL) + 20, 15, 1, 31});
    run.theory = RigidWheel{RADIUS, WIDTH, soil}.pull((WHEEL_MASS + CARRIAGE_MASS) * GRAVITY, slip);
    return run;
}

}  // namespace

int main(int count, char** arguments) try {
    const std::filesystem::path path = count > 1 ? arguments[1] : "out/drawbar.svg";
    const talus_material sand = talus::material(TALUS_PRESET_DRY_SAND);
    std::vector<Run> runs;
    double error = 0, most = 0;
    int64_t drift = 0;
    for (double slip : {0.0, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6}) {
        const Run& run = runs.emplace_back(drive(slip, sand));
        std::printf("slip %.2f: pull %6.1f N (theory %6.1f), sinkage %.1f mm\n", slip, run.pull, run.theory, 1e3 * run.sinkage);
        error = std::max(error, std::fabs(run.pull - run.theory));
        most = std::max(most, run.pull);
        drift += std::abs(run.massDrift);
    }
    const Run& shown = runs[3];
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
    plot(runs, shown, CELL, path);
    const auto [floor, berm] = std::minmax_element(shown.rut.begin(), shown.rut.end());
    std::cout << "wrote " << path << "\n{\"most_pull\": " << most << ", \"pull_error\": " << error
              << ", \"sinkage_mm\": " << 1e3 * shown.sinkage << ", \"rut_mm\": " << -1e3 * *floor
              << ", \"berm_mm\": " << 1e3 * *berm << ", \"mass_drift\": " << drift << "}\n";
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
}
