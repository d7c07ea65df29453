[count]
global = 4
size = 1024
records = random(global * size)
hashes = zeros(global)

# Sizes around the word boundaries, which also leave the records at odd addresses.
[edges]
global = 5
size = 0 | 1 | 15 | 16 | 37 | 259
records = random(global * size)
hashes = zeros(global)

[speed]
global = 262144
size = 256
records = random(global * size)
hashes = zeros(global)
