// A ball drops into the shallow pool.
#include "../common/rigid_drop.hpp"
#include "world.hpp"

int main(int count, char** words) { return dropMain<JoltWorld>(count, words); }
