[list_filled_backwards]
kernel = list_filled_backwards
global = 32
local = 32
n = 3
dst = random(256)
