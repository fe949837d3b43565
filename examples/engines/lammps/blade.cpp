// An upright blade, 0.5 m wide, is pushed through the top 0.15 m of the wide deep bed.
#include "pass.hpp"

int main(int count, char** words) { return Pass{Tool::BOX, {0.015, 0.25, 0.2}, 0.15, 0}.main(count, words); }
