// A host in plain C with a mass matrix and Jacobians: a cart of 400 kg drives over sand on two motors.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <talus.h>

// The degrees of freedom: ahead, up, pitch, and each wheel's spin.
enum { X, Z, PITCH, WHEEL, FREEDOMS = WHEEL + 2 };
static const double RADIUS = 0.35, AXLES[2] = {-0.7, 0.7}, TORQUE = 800, DT = 1.0 / 60;
static const double MASSES[FREEDOMS] = {400, 400, 120, 0.3, 0.3};

static void check(talus_status status) {
    if (status == TALUS_OK) return;
    fprintf(stderr, "%s\n", talus_last_error());
    exit(1);
}

static talus_field* make_sand(void) {
    talus_material sand;
    talus_field_options options;
    talus_field* field;
    check(talus_material_init(&sand, sizeof sand, TALUS_PRESET_DRY_SAND));
    check(talus_field_options_init(&options, sizeof options));
    options.width = 251, options.height = 51, options.cell_size = 0.04;
    options.materials = &sand, options.material_count = 1;
    check(talus_field_create(&options, NULL, &field));
    return field;
}

static talus_mount add_wheel(talus_field* field, const double* jacobian) {
    talus_shape tyre;
    talus_force_options feels;
    talus_mount mount;
    check(talus_shape_init(&tyre, sizeof tyre));
    check(talus_force_options_init(&feels, sizeof feels));
    check(talus_mount_init(&mount, sizeof mount));
    tyre.kind = TALUS_SHAPE_CYLINDER, tyre.radius = RADIUS, tyre.half_length = 0.25;
    tyre.offset.rotation = (talus_quaternion){sqrt(0.5), sqrt(0.5), 0, 0};
    check(talus_field_add_body(field, &tyre, 1, &mount.pose, NULL, &mount.body));
    check(talus_field_set_force_options(field, mount.body, &feels));
    mount.mover = TALUS_MOVER_JACOBIAN, mount.jacobian = jacobian;
    return mount;
}

// The host's own step, in which each motor finds the torque that it needs.
static void integrate(double* places, double* speeds, const double* forces, double spin) {
    double impulses[2] = {0, 0};
    for (int k = 0; k < FREEDOMS; ++k) speeds[k] += forces[k] / MASSES[k] * DT;
    for (int turn = 0; turn < 20; ++turn) {
        const int wheel = WHEEL + turn % 2;
        const double needed = (spin - speeds[wheel] + speeds[PITCH]) / (1 / MASSES[wheel] + 1 / MASSES[PITCH]);
        const double change = fmax(-TORQUE * DT, fmin(impulses[turn % 2] + needed, TORQUE * DT)) - impulses[turn % 2];
        impulses[turn % 2] += change, speeds[wheel] += change / MASSES[wheel], speeds[PITCH] -= change / MASSES[PITCH];
    }
    for (int k = 0; k < FREEDOMS; ++k) places[k] += speeds[k] * DT;
}

int main(void) {
    double places[FREEDOMS] = {1.5, RADIUS}, speeds[FREEDOMS] = {0}, weight[FREEDOMS] = {0, -9.81 * MASSES[Z]};
    double mass_matrix[FREEDOMS * FREEDOMS] = {0}, jacobians[2][6 * FREEDOMS] = {{0}};
    for (int k = 0; k < FREEDOMS; ++k) mass_matrix[k * FREEDOMS + k] = MASSES[k];

    // Describe the machine once. The library reads these arrays in each step.
    talus_field* field = make_sand();
    talus_mount wheels[2] = {add_wheel(field, jacobians[0]), add_wheel(field, jacobians[1])};
    talus_mechanism cart;
    check(talus_mechanism_init(&cart, sizeof cart));
    cart.freedom_count = FREEDOMS, cart.speeds = speeds, cart.forces = weight;
    cart.mass_matrix = mass_matrix, cart.entry_count = FREEDOMS * FREEDOMS;
    talus_constraint motors[2];
    talus_term terms[4];
    for (int k = 0; k < 2; ++k) {
        check(talus_constraint_init(&motors[k], sizeof motors[k]));
        motors[k].term_count = 2, motors[k].least = -TORQUE, motors[k].most = TORQUE;
        terms[2 * k] = (talus_term){.kind = TALUS_TERM_FREEDOM, .axis = (uint32_t)(WHEEL + k), .weight = 1};
        terms[2 * k + 1] = (talus_term){.kind = TALUS_TERM_FREEDOM, .axis = PITCH, .weight = -1};
    }
    talus_machines machines;
    check(talus_machines_init(&machines, sizeof machines));
    machines.mechanisms = &cart, machines.mechanism_count = 1;
    machines.constraints = motors, machines.constraint_count = 2;
    machines.terms = terms, machines.term_count = 4;
    machines.mounts = wheels, machines.mount_count = 2;
    talus_coupling* coupling;
    check(talus_coupling_create(&coupling));

    double slowest = INFINITY, fastest = 0;
    for (double time = 0; time < 7; time += DT) {
        // Give the state, and get the soil's wrenches.
        const double spin = 3 * fmax(0, fmin(time - 1, 1));
        for (int k = 0; k < 2; ++k) {
            const double ahead = AXLES[k] * cos(places[PITCH]), up = -AXLES[k] * sin(places[PITCH]);
            const double half_turn = places[WHEEL + k] / 2;
            double* along_x = jacobians[k], *along_z = along_x + 2 * FREEDOMS, *about_y = along_x + 4 * FREEDOMS;
            along_x[X] = along_z[Z] = about_y[WHEEL + k] = 1, along_x[PITCH] = up, along_z[PITCH] = -ahead;
            wheels[k].pose =
                (talus_pose){{places[X] + ahead, 1, places[Z] + up}, {cos(half_turn), 0, sin(half_turn), 0}};
            motors[k].speed = spin;
        }
        talus_wrench wrenches[2];
        check(talus_coupling_step(coupling, field, &machines, DT, wrenches, NULL, NULL));

        // Apply them through the Jacobians.
        double forces[FREEDOMS];
        for (int freedom = 0; freedom < FREEDOMS; ++freedom) {
            forces[freedom] = weight[freedom];
            for (int k = 0; k < 2; ++k) {
                for (int axis = 0; axis < 3; ++axis) {
                    forces[freedom] += jacobians[k][axis * FREEDOMS + freedom] * wrenches[k].force[axis] +
                                       jacobians[k][(3 + axis) * FREEDOMS + freedom] * wrenches[k].torque[axis];
                }
            }
        }
        integrate(places, speeds, forces, spin);
        if (time > 4) slowest = fmin(slowest, speeds[X]), fastest = fmax(fastest, speeds[X]);
    }
    printf("A cart drives %.2f m over sand, at %.2f to %.2f m/s on rims of 1.05 m/s.\n", places[X] - 1.5, slowest,
           fastest);
    check(talus_coupling_destroy(coupling));
    check(talus_field_destroy(field));
    return slowest > 0.8 && fastest < 1.05 * slowest ? 0 : 1;
}
