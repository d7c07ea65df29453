[edges]
pitch = 0 | 3 | 9
width = 0 | 7
global = 6, 2, 2
local = 3, 2, 2
src = random(108)
dst = zeros(320)
