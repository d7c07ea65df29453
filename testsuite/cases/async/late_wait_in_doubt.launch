[count_in_doubt]
kernel = count_in_doubt
global = 4
local = 4
n = 0
src = random(1024, -99, 99)
dst = zeros(256)

[list_in_doubt]
kernel = list_in_doubt
global = 4
local = 4
n = 0
src = random(1024, -99, 99)
dst = zeros(256)
