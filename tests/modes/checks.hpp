// The same checks, from a file of each mode. Each is true if they all gave the nested loop's pairs.
#pragma once

bool header_only_checks_agree();
bool separate_checks_agree();
