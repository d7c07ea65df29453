[edges]
from = 0 | 3 | 4 | 18
to = 0 | 3 | 6
count = 0 | 5 | 160 | 301
global = 8
local = 8
src = random(from + count)
dst = zeros(from + count / 2)
