// Makes the address's fragment part of its last parameter.

if (location.hash) location.replace(`${location.pathname}${location.search}%23${location.hash.slice(1)}`);
