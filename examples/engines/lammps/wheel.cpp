// A wheel, 0.5 m across and 0.25 m wide, rolls over the wide deep bed without slip, sunk by 0.1 m.
#include "pass.hpp"

int main(int count, char** words) {
    constexpr double RADIUS = 0.25;
    return Pass{Tool::WHEEL, {RADIUS, 0.125, RADIUS}, 0.1, Pass::SPEED / RADIUS}.main(count, words);
}
