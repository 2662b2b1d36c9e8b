// The one file of hantei::compiled.
#include <hantei/implementation.hpp>
