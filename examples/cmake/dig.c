/* Ploughs a furrow 10 cm deep, and checks that no soil was made or lost. */
#include <stdio.h>
#include <stdlib.h>
#include <talus.h>

static void check(talus_status status) {
    if (status == TALUS_OK) return;
    fprintf(stderr, "%s\n", talus_last_error());
    exit(1);
}

int main(void) {
    talus_field_options options;
    check(talus_field_options_init(&options, sizeof options));
    options.width = options.height = 101;
    options.cell_size = 0.05;
    talus_field *field;
    check(talus_field_create(&options, NULL, &field));

    talus_shape shape;
    check(talus_shape_init(&shape, sizeof shape));
    shape.kind = TALUS_SHAPE_BOX;
    shape.half_extents[0] = 0.05, shape.half_extents[1] = 0.5, shape.half_extents[2] = 0.3;
    talus_pose pose = {{1.0, 2.5, 0.2}, {1, 0, 0, 0}};
    talus_body plough;
    check(talus_field_add_body(field, &shape, 1, &pose, NULL, &plough));
    for (int step = 0; step < 200; ++step) {
        pose.position[0] += 0.01;
        check(talus_field_set_pose(field, plough, &pose));
        check(talus_field_step(field, 0.01, NULL));
    }

    double behind[3] = {2.0, 2.5, 0.0}, height;
    talus_totals totals = {.struct_size = sizeof totals};
    check(talus_field_sample(field, behind, 1, 0, &height, NULL));
    check(talus_field_get_totals(field, &totals));
    check(talus_field_destroy(field));
    printf("the floor is at %.3f m, and the drift is %d\n", height, (int)totals.steps);
    return height > -0.101 && height < -0.099 && totals.steps == 0 ? 0 : 1;
}
